package io.arangomcp.tools.memory;

import static io.arangomcp.testing.TestJson.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestEmbeddings;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A store whose texts say where they lie: one with "at 60" is a unit vector at 60 degrees. */
record MemoryFixture(Sandbox sandbox) {
  private static final Pattern ANGLE = Pattern.compile("at (\\d+)");
  private static final List<String> COLLECTIONS =
      List.of(
          "shared_patterns",
          "drift_alerts",
          "project_registry",
          "pattern_relates_to",
          "pattern_supersedes",
          "pattern_from_project",
          "alert_from_project",
          "search_log");

  static TestEmbeddings endpoint() {
    Function<String, float[]> model =
        text -> {
          Matcher angle = ANGLE.matcher(text);
          return vector(angle.find() ? Integer.parseInt(angle.group(1)) : 0);
        };
    return new TestEmbeddings(model);
  }

  static float[] vector(int degrees) {
    return new float[] {
      (float) Math.cos(Math.toRadians(degrees)), (float) Math.sin(Math.toRadians(degrees))
    };
  }

  static ObjectNode with(String fields, String more) {
    return ((ObjectNode) json(fields)).setAll((ObjectNode) json(more));
  }

  /** The arguments of a save. */
  static ObjectNode pattern(String problem, String more) {
    return with("{solution_summary: 'Mend it', problem_category: 'db', project_id: 'shop'}", more)
        .put("problem_description", problem);
  }

  String init(String... settings) {
    return sandbox.run(sandbox.variables(settings), "memory", "init").ok();
  }

  void insert(String collection, Stream<? extends JsonNode> documents) {
    sandbox
        .db()
        .query(
            "FOR d IN @all INSERT d INTO @@c",
            Map.of("all", Json.array(documents.toList()), "@c", collection));
    awaitView();
  }

  void awaitView() {
    sandbox
        .db()
        .query(
            "FOR d IN patterns_search SEARCH true OPTIONS {waitForSync: true} LIMIT 1 RETURN 1",
            Map.of());
  }

  JsonNode stored(String key) {
    return sandbox.db().get("/_api/document/shared_patterns/" + key).ok();
  }

  List<JsonNode> everything() {
    return COLLECTIONS.stream().map(sandbox::stored).toList();
  }
}
