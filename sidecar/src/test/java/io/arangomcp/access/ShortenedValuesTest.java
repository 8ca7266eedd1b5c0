package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShortenedValuesTest {
  private static final String VECTOR = "<1536 numbers omitted>";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private JsonNode stored;

  @BeforeEach
  void createNote() {
    sandbox.collection("notes");
    sandbox
        .db()
        .query(
            "INSERT {_key: 'a', vector: (FOR i IN 1..1536 RETURN i / 7), text: CONCAT(REPEAT('x', 25000), REPEAT('y', 25000))} INTO notes",
            Map.of());
    stored = sandbox.stored("notes");
  }

  private static JsonNode read(McpClient client) {
    return client.call("read-aql-query", "aql_query", "FOR n IN notes RETURN n").data();
  }

  @Test
  void aReplySaysWhatItShortenedAndHowToGetItWhole() {
    McpClient client = sandbox.start("readonly");

    assertThat(Json.strings(read(client).path("notices")))
        .satisfiesExactly(
            cut -> assertThat(cut).contains("results[0].text", "SUBSTRING"),
            vector -> assertThat(vector).contains("results[0].vector", "include_vectors"));
    assertThat(
            client
                .call("read-document", "collection_name", "notes", "document_key_or_id", "a")
                .data()
                .path("notices")
                .toString())
        .contains("document.text", "document.vector");
  }

  @Test
  void noWriteStoresAMarkerOverTheValueThatItStandsFor() throws IOException {
    Files.createDirectory(sandbox.directory().resolve("files"));
    McpClient client =
        sandbox.start(
            "admin",
            "MCP_TOOLSETS",
            "files,template",
            "MCP_EXPORT_ROOT",
            "files",
            "ENABLE_JS_TRANSACTIONS",
            "true");
    ObjectNode shown = (ObjectNode) read(client).at("/results/0");
    ObjectNode edited =
        Json.object("_key", "a", "text", "Now: " + shown.path("text").asText() + " And more.");
    Files.writeString(sandbox.directory().resolve("files/rows.jsonl"), Json.text(shown));

    List<ToolReply> replies =
        List.of(
            client.call("replace-document", "collection_name", "notes", "document_data", shown),
            client.call("update-document", "collection_name", "notes", "document_data", edited),
            client.call(
                "update-documents-bulk",
                "collection_name",
                "notes",
                "documents_data",
                List.of(shown)),
            client.call(
                "upsert-document",
                "collection_name",
                "notes",
                "search_fields",
                json("{_key: 'a'}"),
                "document_data",
                shown),
            client.call(
                "apply-changes",
                "changes",
                List.of(
                    Json.object(
                        "action", "replace", "collection_name", "notes", "document_data", shown))),
            client.call(
                "execute-aql-query",
                "aql_query",
                "UPDATE 'a' WITH {vector: '" + VECTOR + "'} IN notes"),
            client.confirmed(
                "execute-aql-query",
                "aql_query",
                "UPDATE @d IN notes",
                "bind_vars",
                Json.object("d", shown)),
            client.confirmed(
                "run-template",
                "template_id",
                "crud.upsert",
                "params",
                Json.object("collection", "notes", "key", "a", "doc", shown)),
            client.confirmed(
                "execute-transaction",
                "write",
                List.of("notes"),
                "command",
                "function () { require('@arangodb').db.notes.update('a', {vector: \""
                    + VECTOR
                    + "\"}); }"),
            client.confirmed(
                "import-data",
                "path",
                "rows.jsonl",
                "collection_name",
                "notes",
                "on_duplicate",
                "replace"));

    assertThat(replies)
        .allSatisfy(reply -> assertThat(reply.text()).contains("which is no stored value"))
        .allMatch(ToolReply::isError);
    assertThat(sandbox.stored("notes")).isEqualTo(stored);
  }

  @Test
  void aMarkerCanBeSearchedForAndWrittenAbout() {
    McpClient client = sandbox.start("developer");

    client
        .call(
            "create-document",
            "collection_name",
            "notes",
            "document_data",
            Json.object("text", "It showed " + VECTOR + " again."))
        .data();

    assertThat(
            client
                .call(
                    "execute-aql-query",
                    "aql_query",
                    "FOR n IN notes FILTER n.vector == '" + VECTOR + "' RETURN 1")
                .data()
                .path("results"))
        .isEmpty();
  }

  @Test
  void aNoticeGivesTheDigitsOfAnIntegerThatJavaScriptWouldRound() {
    sandbox.collection(
        "ids",
        "{_key: 'a', safe: 9007199254740991, id: 9007199254740993, less: -9007199254740993, x: 0.12345678901234567}");
    McpClient client = sandbox.start("developer");

    for (ToolReply reply :
        List.of(
            client.call("read-document", "collection_name", "ids", "document_key_or_id", "a"),
            client.call("read-aql-query", "aql_query", "FOR d IN ids RETURN d"),
            client.call("execute-aql-query", "aql_query", "FOR d IN ids RETURN d"))) {
      assertThat(reply.data().path("notices"))
          .singleElement()
          .asString()
          .contains(".id is 9007199254740993", ".less is -9007199254740993")
          .doesNotContain("safe", ".x");
    }
  }

  @Test
  void whatASampleLeavesOutIsNamedAndCannotBeWrittenBack() {
    sandbox
        .db()
        .query(
            "LET names = (FOR i IN 1..200 RETURN CONCAT('f', i)) LET wide = ZIP(names, names)"
                + " UPDATE 'a' WITH MERGE(wide, {a: wide, b: names}) IN notes");
    JsonNode before = sandbox.stored("notes");
    McpClient client = sandbox.start("developer");

    JsonNode data = client.call("describe-schema", "collection_name", "notes").data();

    assertThat(data.path("notices").toString()).contains("samples[0].a", "samples[0].b");
    Map.of(
            "a", "<object of 200 omitted>",
            "b", "<array of 200 omitted>",
            "_cut", "<57 more fields cut>")
        .forEach(
            (field, marker) -> {
              assertThat(data.at("/samples/0/" + field).asText()).isEqualTo(marker);
              ObjectNode patch = Json.object("_key", "a", field, marker);
              assertThat(
                      client
                          .call(
                              "update-document", "collection_name", "notes", "document_data", patch)
                          .text())
                  .contains("which is no stored value");
            });
    assertThat(sandbox.stored("notes")).isEqualTo(before);
  }

  @Test
  void aVectorTooLargeForAReplyComesInSlicesAsTheNoticeSays() {
    McpClient client = sandbox.start("readonly");
    String query = "LET v = (FOR i IN 1..20000 RETURN i) RETURN ";

    JsonNode whole =
        client.call("read-aql-query", "aql_query", query + "{v}", "include_vectors", true).data();
    JsonNode part =
        client
            .call(
                "read-aql-query", "aql_query", query + "SLICE(v, 0, 5000)", "include_vectors", true)
            .data();

    assertThat(whole.at("/notices/0").asText()).contains("results[0].v", "SLICE", "export-data");
    assertThat(part.at("/results/0")).hasSize(5000);
  }
}
