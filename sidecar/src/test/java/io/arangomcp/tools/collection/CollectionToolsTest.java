package io.arangomcp.tools.collection;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("cluster")
class CollectionToolsTest {
  private static final String CREATE = "create-collection";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private McpClient client;

  @BeforeEach
  void start() {
    sandbox.collection("people", "{a: 1}", "{a: 2}");
    client = sandbox.start("operator");
  }

  @Test
  void givesPropertiesAndFiguresUnderTheContractsNames() {
    JsonNode data = client.call("get-collection-properties", "collection_name", "people").data();

    assertThat(data.path("document_count").asInt()).isEqualTo(2);
    assertThat(data.path("properties").fieldNames())
        .toIterable()
        .contains("id", "name", "type", "edge", "system", "sync", "global_id", "cache", "schema")
        .doesNotContain("count", "figures", "error", "code");
    assertThat(data.at("/properties/key_options/user_keys").asBoolean()).isTrue();
    assertThat(data.path("statistics").fieldNames())
        .toIterable()
        .contains("documents_size", "indexes");
    assertThat(data.path("revision_id").asText()).isNotEmpty();
    assertThat(
            client
                .call("get-collection-properties", "collection_name", "persons")
                .error("tool_error"))
        .contains("no collection");
  }

  @Test
  void createsOnceAndLeavesAnExistingOneAlone() {
    JsonNode created =
        client.call(CREATE, "collection_name", "knows", "collection_type", "edge").data();
    JsonNode again = client.call(CREATE, "collection_name", "people").data();

    assertThat(created.at("/collection_info/edge").asBoolean()).isTrue();
    assertThat(sandbox.db().get("/_api/collection/knows").ok().path("type").asInt()).isEqualTo(3);
    assertThat(again.fieldNames()).toIterable().containsExactly("status");
    assertThat(
            client
                .call(CREATE, "collection_name", "people", "collection_type", "edge")
                .error("tool_error"))
        .contains("not as a collection of edges");
    assertThat(sandbox.stored("people")).hasSize(2);
  }

  @Test
  void shardsInAClusterAndSaysWhenThereIsNone() {
    JsonNode data =
        client
            .call(
                CREATE,
                "collection_name",
                "big",
                "number_of_shards",
                3,
                "shard_keys",
                List.of("region"),
                "replication_factor",
                "2")
            .data();

    if (sandbox.backend().isCluster()) {
      assertThat(data.at("/collection_info/shard_count").asInt()).isEqualTo(3);
      assertThat(data.at("/collection_info/shard_fields")).isEqualTo(json("['region']"));
      assertThat(data.at("/collection_info/replication_factor").asInt()).isEqualTo(2);
    } else {
      assertThat(data.path("status").asText()).contains("not a cluster");
    }
  }

  @Test
  void passesComputedValuesOnUnchanged() {
    JsonNode computed = json("[{name: 'at', expression: 'RETURN DATE_NOW()', overwrite: true}]");
    List<JsonNode> sent = new CopyOnWriteArrayList<>();
    sandbox.closing(
        sandbox
            .simulator()
            .onRequest(
                request -> {
                  if (request.method().equals("POST")
                      && request.route().equals("/_api/collection")) {
                    sent.add(request.json().path("computedValues"));
                  }
                }));

    // The simulator computes no values, so only the request can be judged.
    client.call(CREATE, "collection_name", "stamped", "computed_values", computed);

    assertThat(sent).containsExactly(computed);
  }

  @Test
  void refusesBadNamesAndOptions() {
    sandbox.db().post("/_api/view", json("{name: 'found', type: 'arangosearch'}")).ok();

    client.call(CREATE, "collection_name", "1st").error("1208");
    client.call(CREATE, "collection_name", "found").error("1207");
    client.call(CREATE, "collection_name", "_mine").error("tool_error");
    client
        .call(CREATE, "collection_name", "x", "collection_type", "vertex")
        .error("tool_execution_error");
    client
        .call(CREATE, "collection_name", "x", "replication_factor", "many")
        .error("tool_execution_error");
    assertThat(sandbox.db().get("/_api/collection/x").status()).isEqualTo(404);
  }

  @Test
  void dropsOnlyWhenConfirmed() {
    client.call("delete-collection", "collection_name", "people").error("confirmation_required");
    assertThat(
            sandbox
                .start("developer")
                .confirmed("delete-collection", "collection_name", "people")
                .isUnavailable())
        .isTrue();
    assertThat(sandbox.stored("people")).hasSize(2);

    client.confirmed("delete-collection", "collection_name", "people").data();

    assertThat(sandbox.db().get("/_api/collection/people").status()).isEqualTo(404);
    assertThat(
            client.confirmed("delete-collection", "collection_name", "people").error("tool_error"))
        .contains("no collection");
  }
}
