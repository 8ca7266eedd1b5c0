package io.arangomcp.access;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MissingDatabaseTest {
  private static final String SETTING = "ARANGO_DEFAULT_DB_NAME";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final String mistyped = sandbox.name() + "x";

  @BeforeEach
  void removeItAfterwards() {
    sandbox.closing(() -> sandbox.backend().http().delete("/_api/database/" + mistyped));
  }

  private List<String> databases() {
    return Json.strings(sandbox.start("readonly").call("list-databases").data().path("databases"));
  }

  @Test
  void readsPreviewsAndRefusalsCreateNothingAndNameTheNearestDatabase() {
    McpClient client = sandbox.start("developer", SETTING, mistyped);

    for (String read : List.of("list-collections", "describe-schema")) {
      assertThat(client.call(read).error("1228"))
          .contains(mistyped, "Did you mean " + sandbox.name() + "?");
    }
    client
        .call(
            "create-document",
            "collection_name",
            "a",
            "document_data",
            json("{n: 1}"),
            "dry_run",
            true)
        .error("1228");
    client
        .call("create-document", "collection_name", "a", "document_data", json("{n: 1}"))
        .error("1228");
    assertThat(client.call("create-collection", "collection_name", "_system_like").text())
        .contains("\"error\"");
    sandbox
        .start("developer")
        .call("create-collection", "collection_name", "a", "database_name", mistyped)
        .error("1228");
    assertThat(sandbox.run(sandbox.variables(SETTING, mistyped), "doctor").out())
        .contains("Did you mean " + sandbox.name() + "?");

    assertThat(databases()).doesNotContain(mistyped);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          create-collection | {collection_name: 'things'}
          create-graph      | {graph_name: 'g', edge_definitions: [{edge_collection: 'e', from_vertex_collections: ['v'], to_vertex_collections: ['v']}]}
          create-view       | {view_name: 'v', view_type: 'arangosearch'}
          create-analyzer   | {analyzer_name: 'a', analyzer_type: 'identity'}
          upsert-entity     | {collection_name: 'things', search_fields: {name: 'a'}, create_collections: true}
          save-pattern      | {problem_description: 'p', solution_summary: 's', problem_category: 'c', project_id: 'p'}
          """)
  void theFirstWriteCreatesTheDefaultDatabase(String tool, String arguments) {
    McpClient client =
        sandbox.start("admin", SETTING, mistyped, "MCP_TOOLSETS", "graph,search,knowledge");

    client.call(tool, (ObjectNode) json(arguments)).data();

    assertThat(databases()).contains(mistyped);
  }

  @Test
  void onlyASidecarThatCanCreateItIsReadyWithoutIt() {
    HttpSidecar writer = sandbox.startHttp("developer", SETTING, mistyped);

    assertThat(writer.get("/readyz").statusCode()).isEqualTo(200);
    assertThat(writer.client().resource("arangodb://status")).contains("\"database_ready\":false");
    assertThat(sandbox.startHttp("readonly", SETTING, mistyped).get("/readyz").statusCode())
        .isEqualTo(503);
  }
}
