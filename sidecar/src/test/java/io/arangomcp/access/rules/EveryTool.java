package io.arangomcp.access.rules;

import static io.arangomcp.access.rules.Target.takes;
import static io.arangomcp.testing.RulesFixture.SECRET;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.testing.CatalogueClient;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestEmbeddings;
import io.arangomcp.testing.TestJson;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Goes through every tool there is, directly and by way of execute-operation, so that a new one is
 * covered without a test of its own. If one fails for want of a usable argument, add that argument
 * to {@link Target}.
 */
abstract class EveryTool {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  final RulesFixture rules = new RulesFixture(sandbox);
  TestEmbeddings embeddings;
  McpClient client;
  Path files;

  @BeforeEach
  void createDataAndStart() throws IOException {
    rules.createData();
    sandbox
        .db()
        .post(
            "/_api/index?collection=people",
            json("{type: 'persistent', fields: ['a'], name: 'by_a'}"))
        .ok();
    sandbox.run(sandbox.variables(), "memory", "init").ok();
    sandbox
        .db()
        .post("/_api/document/shared_patterns", Map.of("_key", "ann", "solution_summary", SECRET))
        .ok();
    files = Files.createDirectory(sandbox.directory().resolve("files"));
    Files.writeString(files.resolve(Target.FILE), "{\"_key\": \"new\"}\n");
    embeddings = sandbox.closing(new TestEmbeddings(2));
    client = start("admin");
  }

  McpClient start(String profile, String... more) {
    return rules.start(
        profile,
        "version: 1",
        CatalogueClient.withApi(
            sandbox,
            embeddings.settings(
                Stream.concat(
                        Stream.of(
                            "MCP_TOOLSETS", "api,files,template",
                            "MCP_EXPORT_ROOT", "files",
                            "MCP_SAVED_TEMPLATES_DIR", "saved",
                            "ENABLE_JS_TRANSACTIONS", "true"),
                        Stream.of(more))
                    .toArray(String[]::new))));
  }

  static boolean isListing(Tool<?> tool) {
    return tool.policy().effect() == Effect.READ
        && tool.parameters().stream().noneMatch(Parameter::required);
  }

  List<Tool<?>> tools() {
    return client.toolNames().stream()
        .<Tool<?>>map(name -> sandbox.sidecar().gate().exposure().find(name).orElseThrow())
        .toList();
  }

  static List<String> both(String tool) {
    return List.of(tool, tool + " by execute-operation");
  }

  Map<String, ToolReply> callEach(
      Predicate<Tool<?>> chosen, Function<Tool<?>, ObjectNode> arguments) {
    Map<String, ToolReply> replies = new TreeMap<>();
    for (Tool<?> tool : tools().stream().filter(chosen).toList()) {
      String name = tool.name();
      ObjectNode direct = arguments.apply(tool);
      ObjectNode inner = arguments.apply(tool);
      ObjectNode wrapped = Json.object("operation", name, "arguments", inner);
      if (takes(tool, "confirmation_token")) {
        direct.put("confirmation_token", client.token(name, direct));
        wrapped.put("confirmation_token", client.token(name, inner));
      }
      replies.put(both(name).getFirst(), client.call(name, direct));
      replies.put(both(name).getLast(), client.call("execute-operation", wrapped));
    }
    assertThat(replies).isNotEmpty();
    return replies;
  }

  static List<String> otherThan(Map<String, ToolReply> replies, String code) {
    return replies.entrySet().stream()
        .filter(reply -> !reply.getValue().code().equals(code))
        .map(reply -> reply.getKey() + ": " + reply.getValue().text() + "\n")
        .toList();
  }

  String everythingListed(Predicate<Tool<?>> listing) {
    List<String> resources =
        TestJson.each(client.result("resources/list").path("resources"), "uri");
    return callEach(listing, _ -> Json.object()).values().toString()
        + resources.stream().map(client::resource).toList();
  }

  String everythingThatLeft(Map<String, ToolReply> replies) throws IOException {
    return replies + exported() + embeddings.received();
  }

  String exported() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> paths = Files.walk(files)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }

  List<JsonNode> contents() {
    Stream<JsonNode> definitions =
        Stream.of(
                "collection",
                "gharial",
                "view",
                "view/open_view/properties",
                "view/closed_view/properties",
                "collection/people/properties",
                "collection/payroll/properties",
                "index?collection=people",
                "index?collection=payroll")
            .map(route -> sandbox.db().get("/_api/" + route).ok());
    List<String> collections =
        TestJson.each(
            sandbox.db().get("/_api/collection?excludeSystem=true").ok().path("result"), "name");
    return Stream.concat(definitions, collections.stream().map(sandbox::stored)).toList();
  }
}
