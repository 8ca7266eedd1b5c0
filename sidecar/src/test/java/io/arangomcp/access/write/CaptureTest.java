package io.arangomcp.access.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Generated AQL writes, run once by ArangoDB alone and once through the sidecar. */
class CaptureTest {
  private static final int QUERIES = Integer.getInteger("capture.queries", 120);
  private static final List<String> NAMES = List.of("left", "right");

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private final Random random = new Random(20261230);

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** One write for the row {@code i}. Keys repeat, and some do not exist. */
  private String write(String collection) {
    String key = any("TO_STRING(i)", "TO_STRING(i % 3)", "CONCAT(i + 4)");
    String patch =
        any(
            "{n: i}",
            "{n: null, text: 'return // update'}",
            "{deep: {b: i}}",
            "{big: 9007199254740993}");
    return any(
            "UPDATE KEY WITH PATCH IN NAME OPTIONS {ignoreErrors: true}",
            "update {_key: TO_STRING(i % 3)} with PATCH in NAME options {keepNull: false}",
            "REPLACE TO_STRING(i) WITH PATCH IN NAME",
            "REMOVE KEY IN NAME OPTIONS {ignoreErrors: true}",
            "REMOVE TO_STRING(i) IN NAME",
            "INSERT {_key: CONCAT('new', i)} INTO NAME",
            "INSERT MERGE({_key: KEY}, PATCH) INTO NAME OPTIONS {overwriteMode: '"
                + any("ignore", "update", "replace")
                + "'}",
            "UPSERT {_key: KEY} INSERT {_key: KEY, n: 0} "
                + any("UPDATE", "REPLACE")
                + " {n: OLD.n + 1} IN NAME")
        .replace("KEY", key)
        .replace("PATCH", patch)
        .replace("NAME", "@@" + collection);
  }

  private String query() {
    String loop = "FOR i IN 0.." + random.nextInt(6) + " /* REMOVE */ ";
    String writes = write("left") + any("", "", " LET x = i * 2 " + write("right"));
    return any(
        loop + writes,
        loop + writes + " // done",
        loop + writes + " RETURN i",
        loop + writes + " LET y = (FOR j IN 0..i RETURN j) RETURN {y, z: (RETURN i)} // rows",
        loop + writes + " RETURN DISTINCT i % 2",
        loop + writes + " FILTER i > 1 RETURN i",
        loop + writes + " COLLECT WITH COUNT INTO n RETURN n",
        "LET done = (" + loop + writes + " RETURN i) RETURN LENGTH(done)");
  }

  private static ObjectNode names(String query, String prefix) {
    ObjectNode names = Json.object();
    NAMES.stream()
        .filter(name -> query.contains("@@" + name))
        .forEach(name -> names.put("@" + name, prefix + name));
    return names;
  }

  private List<JsonNode> contents(String prefix) {
    return NAMES.stream().map(name -> sandbox.stored(prefix + name)).toList();
  }

  private void fill(String prefix) {
    for (String name : NAMES) {
      sandbox.db().put("/_api/collection/" + prefix + name + "/truncate", Map.of()).ok();
      sandbox
          .db()
          .query(
              "FOR i IN 0..5 INSERT {_key: TO_STRING(i), n: i, deep: {a: i}} INTO @@c",
              Map.of("@c", prefix + name));
    }
  }

  @Test
  void captureChangesNeitherRowsNorDataAndUndoRestoresEveryDocument() {
    Stream.of("left", "right", "plain_left", "plain_right").forEach(sandbox::collection);
    McpClient client = sandbox.start("developer");
    fill("");
    List<JsonNode> original = contents("");

    for (int i = 0; i < QUERIES; i++) {
      String query = query();
      fill("plain_");
      JsonNode rows =
          sandbox
              .db()
              .post("/_api/cursor", Json.object("query", query, "bindVars", names(query, "plain_")))
              .ok()
              .path("result");
      ObjectNode arguments = Json.object("aql_query", query, "bind_vars", names(query, ""));

      JsonNode preview =
          client.call("execute-aql-query", arguments.deepCopy().put("dry_run", true)).data();
      assertThat(contents("")).as(query).isEqualTo(original);
      ToolReply reply = client.confirmed("execute-aql-query", arguments);

      assertThat(Json.text(reply.data().path("results"))).as(query).isEqualTo(Json.text(rows));
      assertThat(contents("")).as(query).isEqualTo(contents("plain_"));
      assertThat(preview.has("not_undoable") || reply.meta().has("not_undoable"))
          .as(query)
          .isFalse();
      assertThat(reply.meta().has("change_id"))
          .as(query)
          .isEqualTo(preview.path("would_change").asInt() > 0);
      if (reply.meta().has("change_id")) {
        JsonNode undone =
            client.confirmed("undo-change", "change_id", reply.meta().path("change_id")).data();
        assertThat(undone.path("total")).as(query).isEqualTo(preview.path("would_change"));
      }
      assertThat(contents("")).as(query).isEqualTo(original);
    }
  }

  @Test
  void onlyAWriteThatItsTextCannotShowIsLimitedByTheCollectionsSize() {
    sandbox.collection("left", "{_key: '1'}", "{_key: '2'}", "{_key: '3'}");
    McpClient client = sandbox.start("developer", "MCP_MAX_SCAN_DOCUMENTS", "2");

    for (String shown :
        List.of(
            "REMOVE '1' IN left",
            "FOR d IN left LIMIT 1 UPDATE d WITH {n: 1} IN left LET k = (RETURN NEW._key) RETURN {k, old: OLD}",
            "UPSERT {_key: '1'} INSERT {} UPDATE {n: 1} IN left RETURN NEW",
            "INSERT {_key: '1'} INTO left OPTIONS {overwriteMode: 'replace'}")) {
      assertThat(
              client
                  .call("execute-aql-query", "aql_query", shown, "dry_run", true)
                  .data()
                  .path("sample"))
          .as(shown)
          .hasSize(1);
    }
    JsonNode nested =
        client
            .call("execute-aql-query", "aql_query", "RETURN (REMOVE '1' IN left)", "dry_run", true)
            .data();

    assertThat(nested.path("would_change").asInt()).isEqualTo(1);
    assertThat(nested.path("not_undoable").asText()).contains("more than 2 documents", "top level");
  }
}
