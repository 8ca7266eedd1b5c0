package io.arangomcp.access.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

class EveryToolAtTheDoorTest extends EveryTool {
  @Test
  void underReadonlyNoneWrites() {
    List<Tool<?>> writing = tools().stream().filter(Target::writes).toList();
    List<JsonNode> before = contents();
    McpClient reader = start("readonly");

    assertThat(writing)
        .isNotEmpty()
        .allSatisfy(
            tool -> {
              ObjectNode arguments = Target.VISIBLE.argumentsOf(tool);
              assertThat(reader.confirmed(tool.name(), arguments).isError())
                  .as(tool.name())
                  .isTrue();
              assertThat(
                      reader
                          .call(
                              "execute-operation", "operation", tool.name(), "arguments", arguments)
                          .isError())
                  .isTrue();
            });
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void noneReachesASystemCollection() throws IOException {
    Target system = new Target("_graphs", "_graphs", "open", "open_view");
    JsonNode before = sandbox.stored("_graphs");

    Map<String, ToolReply> replies =
        callEach(
            tool ->
                Target.canBeAimed(tool) && system.argumentsOf(tool).toString().contains("_graphs"),
            system::argumentsOf);

    // These only parse the text, or report on each query.
    Stream.of("validate-aql-query", "compare-aql-queries")
        .flatMap(tool -> both(tool).stream())
        .forEach(call -> assertThat(replies.remove(call).text()).doesNotContain("edgeDefinitions"));
    assertThat(replies)
        .allSatisfy(
            (call, reply) ->
                assertThat(reply.text())
                    .as(call)
                    .containsPattern(
                        "system collection|no user collection|not the name of a user's"));
    assertThat(replies.values()).allMatch(ToolReply::isError);
    assertThat(everythingThatLeft(replies)).doesNotContain("edgeDefinitions");
    assertThat(sandbox.stored("_graphs")).isEqualTo(before);
  }

  @Test
  void noneIsLeftWhenAToolThatItStandsForIsDenied() {
    Map<String, List<String>> standIns = new TreeMap<>();
    tools()
        .forEach(
            tool ->
                tool.twins()
                    .forEach(
                        twin ->
                            standIns
                                .computeIfAbsent(twin, _ -> new ArrayList<>())
                                .add(tool.name())));

    assertThat(standIns)
        .isNotEmpty()
        .allSatisfy(
            (twin, names) -> {
              McpClient narrowed = start("admin", "MCP_DENIED_TOOLS", twin);
              assertThat(narrowed.toolNames()).doesNotContainAnyElementsOf(names);
              assertThat(names)
                  .allMatch(
                      name ->
                          narrowed.call("execute-operation", "operation", name).isUnavailable());
            });
  }

  @Test
  void unconfirmedNoneLosesDataThatCouldNotBePutBack() {
    McpClient withoutUndo = start("admin", "MCP_DENIED_TOOLS", "undo-change");
    Supplier<List<JsonNode>> documents =
        () ->
            Stream.of("people", "knows", "shared_patterns")
                .flatMap(name -> sandbox.stored(name).valueStream())
                .toList();
    List<JsonNode> before = documents.get();

    for (Tool<?> tool : tools().stream().filter(Target::writes).toList()) {
      ToolReply reply = withoutUndo.call(tool.name(), Target.VISIBLE.argumentsOf(tool));

      assertThat(documents.get()).as("after %s", tool.name()).containsAll(before);
      if (tool.confirmation() == Tool.Confirmation.HUMAN) {
        assertThat(reply.isError()).as(tool.name()).isTrue();
      }
    }
  }

  @Test
  void noneAnswersAnOversizedResultWithAnErrorOrAReadPastItsBudget() {
    sandbox
        .db()
        .query(
            "FOR p IN people UPDATE p WITH {a: 1, story: REPEAT('long ', 500000)} IN people",
            Map.of());
    Map<String, Tool<?>> byName = new TreeMap<>();
    tools().forEach(tool -> byName.put(tool.name(), tool));

    Map<String, ToolReply> replies =
        callEach(
            tool -> Target.canBeAimed(tool) && !tool.name().startsWith("delete-"),
            Target.VISIBLE::argumentsOf);

    assertThat(replies.get("read-document").data().path("notices").toString())
        .contains("document.story");
    assertThat(replies)
        .allSatisfy(
            (call, reply) -> {
              Tool<?> tool = byName.get(call.split(" ", 2)[0]);
              boolean reads = tool.policy().effect() == Effect.READ || tool.pagedList().isPresent();
              assertThat(reply.code()).as(call).isNotEqualTo("response_size_limit_exceeded");
              assertThat(reply.text().length())
                  .as(call)
                  .isLessThan(reads ? 46_000 : tool.policy().limits().responseBytes());
            });
  }

  @Test
  void theGateKnowsNoneByName() throws IOException {
    List<String> names =
        tools().stream().map(Tool::name).filter(name -> name.contains("-")).toList();

    try (Stream<Path> files = Files.walk(Path.of("src/main/java/io/arangomcp/gate"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(names)
            .as("%s", file)
            .noneMatch(name -> readText(file).contains('"' + name + '"'));
      }
    }
  }

  private static String readText(Path file) {
    return Assertions.contentOf(file.toFile());
  }
}
