package io.arangomcp.tools;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LargeIntegersTest {
  private static final String EDGES = "most: 18446744073709551615, least: -9223372036854775808";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void anIntegerThatArangoWouldRoundIsRefusedWhereverItStands() {
    sandbox.collection("items");
    McpClient client = sandbox.start("admin", "MCP_TOOLSETS", "template");
    Map<String, String> calls =
        Map.of(
            "create-document", "{collection_name: 'items', document_data: {a: [{n: %s}]}}",
            "create-documents-bulk", "{collection_name: 'items', documents_data: '[{\"n\": %s}]'}",
            "read-documents-with-filter", "{collection_name: 'items', filters: {n: %s}}",
            "upsert-entity", "{collection_name: 'items', search_fields: {n: %s}}",
            "read-aql-query", "{aql_query: 'RETURN @n', bind_vars: {n: %s}}",
            "run-template",
                "{template_id: 'crud.upsert', params: {collection: 'items', key: 'a', doc: {n: %s}}}",
            "apply-changes",
                "{changes: [{action: 'insert', collection_name: 'items', document_data: {n: %s}}]}");

    for (String number : List.of("18446744073709551616", "-9223372036854775809")) {
      calls.forEach(
          (tool, arguments) ->
              assertThat(
                      client
                          .call(tool, (ObjectNode) json(arguments.replace("%s", number)))
                          .error("tool_execution_error"))
                  .contains(number, "send it as text"));
    }
    assertThat(sandbox.stored("items")).isEmpty();
  }

  @InBothRuntimes
  void everyIntegerOf64BitsPassesThroughJavaScriptUnchanged(ScriptRuntime runtime) {
    sandbox.collection("items");
    Runtimes.use(sandbox, runtime);
    McpClient client = sandbox.start("admin");
    ObjectNode upsert =
        Json.object(
            "collection_name", "items",
            "search_fields", json("{_key: 'a'}"),
            "document_data", json("{" + EDGES + "}"));
    JsonNode document = json("{_key: 'a', " + EDGES + "}");

    ObjectNode answered =
        (ObjectNode) client.call("upsert-document", upsert).data().path("document");
    client.call("upsert-entity", upsert.set("document_data", json("{other: 1}"))).data();
    client
        .call(
            "update-document",
            "collection_name",
            "items",
            "document_data",
            json("{_key: 'a'}"),
            "remove_fields",
            List.of("other"))
        .data();

    assertThat((JsonNode) answered.remove(List.of("_id", "_rev"))).isEqualTo(document);
    assertThat(sandbox.stored("items")).containsExactly(document);
  }

  @Test
  void aDoubleThatIsWrittenWithItsZerosStaysThatDouble() {
    sandbox.collection("items");

    sandbox
        .start("developer")
        .call(
            "create-document",
            "collection_name",
            "items",
            "document_data",
            json("{n: 123456789012345670000}"))
        .data();

    assertThat(sandbox.stored("items").at("/0/n").asDouble()).isEqualTo(1.2345678901234567e20);
  }
}
