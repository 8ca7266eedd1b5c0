package io.arangomcp.access.rules;

import static io.arangomcp.access.rules.Target.HIDDEN;
import static io.arangomcp.access.rules.Target.VISIBLE;
import static io.arangomcp.access.rules.Target.takes;
import static io.arangomcp.testing.RulesFixture.SECRET;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Category;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Scope;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Parameter;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Goes through every tool there is, directly and by way of execute-operation, so that a new one is
 * held to the rules without a test of its own. If one fails here for want of a usable argument, add
 * that argument to {@link Target}.
 */
class EveryToolUnderRulesTest {
  private static final String HIDE = "hidden_collections: [payroll, shared_patterns, drift_alerts]";

  /** No argument of theirs names data. Those that reach it by an id have tests of their own. */
  private static final Set<String> UNAIMED =
      Set.of(
          "get-analyzer-properties",
          "create-analyzer",
          "delete-analyzer",
          "transaction-status",
          "commit-transaction",
          "abort-transaction",
          "undo-change",
          "get-aql-manual",
          "delete-template");

  private static final Set<Scope> BEYOND_A_DATABASE =
      Set.of(Scope.SERVER, Scope.CLUSTER, Scope.USER, Scope.EXTERNAL);

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final RulesFixture rules = new RulesFixture(sandbox);
  private TestEmbeddings embeddings;
  private McpClient client;
  private Path files;

  @BeforeEach
  void start() throws IOException {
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
    client =
        rules.start(
            "admin",
            "version: 1",
            CatalogueClient.withApi(
                sandbox,
                embeddings.settings(
                    "MCP_TOOLSETS", "api,files,template",
                    "MCP_EXPORT_ROOT", "files",
                    "MCP_SAVED_TEMPLATES_DIR", "saved",
                    "ENABLE_JS_TRANSACTIONS", "true")));
  }

  @Test
  void noToolIsLeftOutUnnoticed() {
    assertThat(tools())
        .extracting(tool -> tool.policy().category())
        .containsAll(Stream.of(Category.values()).filter(one -> one != Category.SERVER).toList());
    assertThat(tools())
        .filteredOn(tool -> !Target.canBeAimed(tool) && !isListing(tool))
        .filteredOn(tool -> !BEYOND_A_DATABASE.contains(tool.policy().scope()))
        .extracting(Tool::name)
        .isSubsetOf(UNAIMED);
  }

  @Test
  void noneReachesWhatIsHidden() throws IOException {
    rules.change(HIDE);
    List<JsonNode> before = contents();

    Map<String, ToolReply> replies = callEach(Target::canBeAimed, HIDDEN::argumentsOf);

    assertThat(everythingThatLeft(replies)).doesNotContain(SECRET);
    // To this tool, a hidden collection is one that is not there.
    both("describe-schema").forEach(call -> replies.remove(call).error("1203"));
    assertThat(otherThan(replies, "access_denied")).isEmpty();
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void noneReachesItByAComputedNameOrAnEdge() throws IOException {
    Predicate<Tool<?>> roundabout = tool -> Target.roundabout(tool) != null;
    client.confirmed("save-template", Target.ROUNDABOUT_TEMPLATE).data();
    rules.change(HIDE);

    Map<String, ToolReply> replies = callEach(roundabout, Target::roundabout);

    assertThat(everythingThatLeft(replies)).doesNotContain(SECRET);
    rules.change("version: 1");
    Map<String, ToolReply> unruled = callEach(roundabout, Target::roundabout);
    both("export-data").forEach(unruled::remove);
    assertThat(exported()).contains(SECRET);
    assertThat(unruled)
        .as("without rules, the same calls get there")
        .allSatisfy((call, reply) -> assertThat(reply.text()).as(call).contains(SECRET));
  }

  @Test
  void noListingNamesWhatIsHidden() {
    Predicate<Tool<?>> listing = EveryToolUnderRulesTest::isListing;
    assertThat(everythingListed(listing)).contains("payroll", "closed_view", "patterns_search");

    rules.change(HIDE);

    assertThat(everythingListed(listing))
        .doesNotContain("payroll", "closed", "shared_patterns", "patterns_search");
  }

  @Test
  void noneWritesWhereOnlyReadingIsAllowedAndEachAttemptIsAuditedOnce() {
    rules.change("databases: {DB: {allow: [read]}}");
    List<JsonNode> before = contents();

    Map<String, ToolReply> replies = callEach(Target::writes, VISIBLE::argumentsOf);

    assertThat(otherThan(replies, "access_denied")).isEmpty();
    assertThat(sandbox.auditEvents())
        .filteredOn(event -> event.path("outcome").asText().equals("denied"))
        .extracting(event -> event.path("action").asText())
        .containsExactlyInAnyOrderElementsOf(
            replies.keySet().stream().map(call -> call.split(" ", 2)[0]).toList());
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void noneEntersAHiddenDatabase() {
    rules.change("hidden_databases: [DB]");

    Map<String, ToolReply> replies = callEach(Target::canBeAimed, VISIBLE::argumentsOf);

    assertThat(otherThan(replies, "database_access_denied")).isEmpty();
  }

  @Test
  void whatTheRulesUnlistCanNeitherBeFoundNorDescribedNorExecuted() {
    List<String> unlisted = new ArrayList<>(client.toolNames());
    rules.change("allow: [read]");
    unlisted.removeAll(client.toolNames());
    CatalogueClient catalogue = new CatalogueClient(client);

    assertThat(unlisted)
        .contains("create-document", "save-pattern", "import-data", "upsert-entity")
        .allSatisfy(
            name -> {
              assertThat(catalogue.search(name)).doesNotContain(name);
              catalogue.describe(name).error("operation_denied");
              assertThat(catalogue.execute(name, "{}").isUnavailable()).as(name).isTrue();
            });
  }

  private static boolean isListing(Tool<?> tool) {
    return tool.policy().operation() == Operation.READ
        && tool.parameters().stream().noneMatch(Parameter::required);
  }

  private List<Tool<?>> tools() {
    return client.toolNames().stream()
        .<Tool<?>>map(name -> sandbox.sidecar().gate().exposure().find(name).orElseThrow())
        .toList();
  }

  private static List<String> both(String tool) {
    return List.of(tool, tool + " by execute-operation");
  }

  private Map<String, ToolReply> callEach(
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

  private static List<String> otherThan(Map<String, ToolReply> replies, String code) {
    return replies.entrySet().stream()
        .filter(reply -> !reply.getValue().code().equals(code))
        .map(reply -> reply.getKey() + ": " + reply.getValue().text() + "\n")
        .toList();
  }

  private String everythingListed(Predicate<Tool<?>> listing) {
    List<String> resources =
        TestJson.each(client.result("resources/list").path("resources"), "uri");
    return callEach(listing, _ -> Json.object()).values().toString()
        + resources.stream().map(client::resource).toList();
  }

  private String everythingThatLeft(Map<String, ToolReply> replies) throws IOException {
    return replies + exported() + embeddings.received();
  }

  private String exported() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> paths = Files.walk(files)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }

  private List<JsonNode> contents() {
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
