package io.arangomcp.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random writes on a few keys, so that they often collide, judged by what is then stored. */
class SafeWritePropertiesTest {
  private static final int WRITES = 40;
  private static final List<Object> VALUES =
      List.of(
          0, 1, -2.5, 9007199254740993L, "", "e\u0301 😀", true, List.of(1, "two"), Json.of(null));

  private record Write(String tool, ObjectNode arguments) {
    ObjectNode with(String name, Object value) {
      return arguments.deepCopy().set(name, Json.of(value));
    }
  }

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private Random random;

  private McpClient start(long seed) {
    random = new Random(seed);
    sandbox.collection("things", "{_key: 'k0', group: 0}", "{_key: 'k1', group: 0, a: {b: 1}}");
    return sandbox.start("developer", "MCP_PREVIEW_SECONDS", "60", "MCP_TOOLSETS", "knowledge");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void aPreviewChangesNothingAndPredictsTheRunAndTheCapIsExact(long seed) {
    McpClient client = start(seed);
    int changing = 0;

    for (int i = 0; i < WRITES; i++) {
      Write write = random.nextInt(6) == 0 ? query() : documentWrite();
      Map<String, JsonNode> before = withRevisions();
      ToolReply preview = client.call(write.tool(), write.with("dry_run", true));
      int predicted =
          (preview.isError() ? preview.details() : preview.data()).path("would_change").asInt();
      if (predicted > 0) {
        run(client, write.tool(), write.with("max_changes", predicted - 1))
            .error("max_changes_exceeded");
        changing++;
      }
      assertThat(withRevisions()).as("%s", write).isEqualTo(before);

      boolean failsWhole = preview.isError() && !preview.details().has("would_change");
      ToolReply real =
          run(
              client,
              write.tool(),
              failsWhole ? write.arguments() : write.with("max_changes", predicted));
      assertThat(real.code()).as("%s", write).isEqualTo(preview.code());
      assertThat(differing(before, withRevisions())).as("%s", write).hasSize(predicted);
    }
    assertThat(changing).isGreaterThan(WRITES / 4);
  }

  @ParameterizedTest
  @ValueSource(longs = {3, 4})
  void undoingEveryWriteRestoresEveryEarlierState(long seed) {
    McpClient client = start(seed);
    Deque<Map.Entry<String, JsonNode>> history = new ArrayDeque<>();

    for (int i = 0; i < WRITES; i++) {
      JsonNode before = sandbox.stored("things");
      Write write = documentWrite();
      ToolReply reply =
          random.nextInt(4) == 0
              ? transaction(client)
              : run(client, write.tool(), write.arguments());
      if (reply.meta().has("change_id")) {
        history.push(Map.entry(reply.meta().path("change_id").asText(), before));
      } else {
        assertThat(sandbox.stored("things")).as(reply.text()).isEqualTo(before);
      }
    }

    assertThat(history).hasSizeGreaterThan(WRITES / 4);
    for (Map.Entry<String, JsonNode> change : history) {
      client.confirmed("undo-change", "change_id", change.getKey()).data();
      assertThat(sandbox.stored("things")).isEqualTo(change.getValue());
    }
  }

  private static ToolReply run(McpClient client, String tool, ObjectNode arguments) {
    return tool.startsWith("delete")
            || arguments.has("filters")
            || tool.startsWith("execute")
            || arguments.findValuesAsText("action").contains("remove")
        ? client.confirmed(tool, arguments)
        : client.call(tool, arguments);
  }

  private ToolReply transaction(McpClient client) {
    JsonNode id =
        client.call("begin-transaction", "write", List.of("things")).data().path("transaction_id");
    for (int i = 0; i < 2; i++) {
      Write write = documentWrite();
      client.call(write.tool(), write.with("transaction_id", id));
    }
    return client.confirmed("commit-transaction", "transaction_id", id);
  }

  private Map<String, JsonNode> withRevisions() {
    Map<String, JsonNode> documents = new HashMap<>();
    sandbox
        .db()
        .query("FOR t IN things RETURN t", Map.of())
        .forEach(each -> documents.put(each.path("_key").asText(), each));
    return documents;
  }

  private static Set<String> differing(Map<String, JsonNode> before, Map<String, JsonNode> after) {
    Set<String> keys = new HashSet<>(before.keySet());
    keys.addAll(after.keySet());
    keys.removeIf(key -> Objects.equals(before.get(key), after.get(key)));
    return keys;
  }

  private Write query() {
    String change = random.nextBoolean() ? "REMOVE t" : "UPDATE t WITH {n: @group}";
    return new Write(
        "execute-aql-query",
        Json.object(
            "aql_query",
            "FOR t IN things FILTER t.group == @group " + change + " IN things",
            "bind_vars",
            group()));
  }

  private Write documentWrite() {
    return switch (random.nextInt(14)) {
      case 0 -> write("create-document", "document_data", document());
      case 1 -> write("update-document", "document_data", document());
      case 2 ->
          write("update-document", "document_data", document(), "remove_fields", List.of("gone"));
      case 3 -> write("replace-document", "document_data", document());
      case 4 -> write("delete-document", "document_key_or_id", key());
      case 5, 6 -> write("create-documents-bulk", "documents_data", documents());
      case 7 -> write("update-documents-bulk", "documents_data", documents());
      case 8 ->
          write(
              "update-documents-bulk",
              "filters",
              group(),
              "update_data",
              Json.object("gone", value()));
      case 9 -> write("delete-documents-bulk", "filters", group());
      case 10, 11 ->
          new Write(
              "apply-changes",
              Json.object(
                  "changes", Stream.generate(this::step).limit(1 + random.nextInt(3)).toList()));
      case 12 -> {
        ObjectNode document = document();
        yield write(
            "upsert-entity",
            "search_fields",
            Json.object("_key", document.remove("_key")),
            "document_data",
            document);
      }
      default -> {
        ObjectNode document = document();
        yield write(
            "upsert-document",
            "search_fields",
            document.deepCopy().retain("_key"),
            "document_data",
            document);
      }
    };
  }

  private ObjectNode step() {
    ObjectNode document = document();
    ObjectNode step = Json.object("collection_name", "things");
    String action =
        List.of("insert", "update", "replace", "upsert", "remove").get(random.nextInt(5));
    switch (action) {
      case "insert" -> step.set("document_data", document);
      case "upsert" ->
          step.setAll(
              Json.object(
                  "search_fields", document.deepCopy().retain("_key"), "document_data", document));
      case "remove" -> step.set("document_key", document.get("_key"));
      default ->
          step.setAll(
              Json.object("document_key", document.remove("_key"), "document_data", document));
    }
    return step.put("action", action);
  }

  private static Write write(String tool, Object... arguments) {
    return new Write(tool, Json.object(arguments).put("collection_name", "things"));
  }

  private List<ObjectNode> documents() {
    return Stream.generate(this::document).limit(1 + random.nextInt(4)).toList();
  }

  private ObjectNode document() {
    return group()
        .put("_key", key())
        .set(
            "a",
            random.nextBoolean()
                ? Json.of(value())
                : Json.object("b" + random.nextInt(2), value()));
  }

  private ObjectNode group() {
    return Json.object("group", random.nextInt(3));
  }

  private String key() {
    return "k" + random.nextInt(6);
  }

  private Object value() {
    return VALUES.get(random.nextInt(VALUES.size()));
  }
}
