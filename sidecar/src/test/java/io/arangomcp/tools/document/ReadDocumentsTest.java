package io.arangomcp.tools.document;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class ReadDocumentsTest {
  private static final String FILTER = "read-documents-with-filter";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private McpClient client;

  @BeforeEach
  void start() {
    sandbox.collection(
        "people",
        "{_key: 'ann', age: 30, home: {city: 'Oslo', zip: 1}}",
        "{_key: 'bob', age: 30, 'home.city': 'Oslo'}",
        "{_key: '42', age: 41, error: true, errorNum: 1202}");
    client = sandbox.start("readonly");
  }

  private ToolReply read(Object key) {
    return client.call("read-document", "collection_name", "people", "document_key_or_id", key);
  }

  private ToolReply filter(String filters) {
    return client.call(FILTER, "collection_name", "people", "filters", json(filters));
  }

  private List<String> keys(String filters) {
    return each(filter(filters).data().path("documents"), "_key");
  }

  @Test
  void readsByKeyByIdAndByAKeySentAsANumber() {
    assertThat(read("ann").data().at("/document/home/city").asText()).isEqualTo("Oslo");
    assertThat(read("people/bob").data().at("/document/_key").asText()).isEqualTo("bob");
    assertThat(read(42).data().at("/document/age").asInt()).isEqualTo(41);
  }

  @Test
  void saysWhatIsMissing() {
    assertThat(read("zoe").error("tool_error")).contains("no document", "zoe");
    assertThat(read("pets/ann").error("tool_error")).contains("not in collection");
    assertThat(
            client
                .call("read-document", "collection_name", "peple", "document_key_or_id", "ann")
                .error("tool_error"))
        .contains("Did you mean people?");
    assertThat(
            client
                .call(FILTER, "collection_name", "nobody", "filters", json("{a: 1}"))
                .error("tool_error"))
        .contains("no collection");
  }

  @Test
  void refusesSystemCollectionsByNameAndById() {
    String id = sandbox.db().get("/_api/collection/_graphs").ok().path("id").asText();

    assertThat(
            client
                .call(FILTER, "collection_name", "_graphs", "filters", json("{a: null}"))
                .error("tool_error"))
        .contains("system collection");
    assertThat(
            client
                .call("read-document", "collection_name", id, "document_key_or_id", "g")
                .error("tool_error"))
        .contains("use its name");
  }

  @Test
  void everyFieldMustMatchAndADottedKeyIsNested() {
    assertThat(keys("{age: 30}")).containsExactlyInAnyOrder("ann", "bob");
    assertThat(keys("{age: 30, 'home.city': 'Oslo'}")).containsExactly("ann");
    assertThat(keys("{'home\\\\.city': 'Oslo'}")).containsExactly("bob");
    assertThat(keys("{age: 41, 'home.city': 'Oslo'}")).isEmpty();
    assertThat(keys("{_key: 42}")).containsExactly("42");
  }

  @Test
  void refusesFiltersThatWouldMislead() {
    assertThat(filter("{}").error("tool_error")).contains("filters is empty");
    assertThat(filter("{age: {$gt: 1}}").error("tool_error")).contains("$gt", "equality");
    assertThat(filter("{'home..city': 1}").error("tool_error")).contains("backslash");
    assertThat(
            client
                .call(FILTER, "collection_name", "people", "filters", json("{a: 1}"), "limit", 1001)
                .error("tool_execution_error"))
        .contains("limit");
  }

  @Test
  void pagesSayExactlyWhetherMoreExist() {
    sandbox.db().query("FOR n IN 1..1001 INSERT {n, kind: 'many'} INTO people");
    client = sandbox.start("readonly", "MCP_REPLY_BYTES", "2000000");
    ObjectNode arguments =
        Json.object("collection_name", "people", "filters", json("{kind: 'many'}"), "limit", 1000);

    JsonNode first = client.call(FILTER, arguments).data();
    ToolReply exact = client.call(FILTER, arguments.put("skip", 1));

    assertThat(first.path("count").asInt()).isEqualTo(1000);
    assertThat(first.path("has_more").asBoolean()).isTrue();
    assertThat(first.path("note").asText()).contains("skip 1000");
    assertThat(exact.data().path("documents")).hasSize(1000);
    assertThat(exact.data().path("has_more").asBoolean()).isFalse();
    assertThat(exact.meta().has("policy")).isFalse();
  }

  @Test
  void stopsFetchingOnceTheResultIsTooLarge() {
    sandbox
        .db()
        .query(
            "LET text = REPEAT('x', 20000) FOR n IN 1..400 INSERT {kind: 'large', text} INTO people");

    ToolReply reply =
        client.call(
            FILTER, "collection_name", "people", "filters", json("{kind: 'large'}"), "limit", 400);

    assertThat(reply.data().path("documents")).hasSize(1);
    assertThat(reply.data().path("note").asText()).contains("skip 1.");
  }
}
