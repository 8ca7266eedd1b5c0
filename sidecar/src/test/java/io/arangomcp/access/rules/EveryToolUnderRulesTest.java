package io.arangomcp.access.rules;

import static io.arangomcp.testing.RulesFixture.HIDE_PAYROLL;
import static io.arangomcp.testing.RulesFixture.SECRET;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.Operation;
import io.arangomcp.gate.Tool;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.RulesFixture;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Goes through the tool list, so that a new tool is held to the rules without a test of its own. If
 * one fails here for want of a usable argument, add that argument to {@link #arguments}.
 */
class EveryToolUnderRulesTest {
  private record Target(String collection, String edges, String graph, String view) {}

  private static final Target HIDDEN = new Target("payroll", "paid", "closed", "closed_view");
  private static final Target VISIBLE = new Target("people", "knows", "open", "open_view");
  private static final Set<String> AIMING =
      Set.of("collection_name", "edge_collection_name", "graph_name", "view_name", "aql_query");

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final RulesFixture rules = new RulesFixture(sandbox);
  private McpClient client;

  @BeforeEach
  void start() {
    rules.createData();
    sandbox
        .db()
        .post(
            "/_api/index?collection=people",
            json("{type: 'persistent', fields: ['a'], name: 'by_a'}"))
        .ok();
    client = rules.start("admin", "version: 1");
  }

  @Test
  void noneReachesWhatIsHidden() {
    rules.change(HIDE_PAYROLL);
    List<JsonNode> before = contents();

    Map<String, ToolReply> replies = callEach(EveryToolUnderRulesTest::isAimed, HIDDEN);

    assertThat(replies)
        .hasSizeGreaterThan(35)
        .allSatisfy((tool, reply) -> assertThat(reply.text()).as(tool).doesNotContain(SECRET));
    replies.remove("describe-schema").error("1203");
    assertThat(otherThan(replies, "access_denied")).isEmpty();
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void noListingNamesWhatIsHidden() {
    Predicate<Tool<?>> listing =
        tool -> reads(tool) && tool.parameters().stream().noneMatch(Parameter::required);
    assertThat(callEach(listing, null).values().toString()).contains("payroll", "closed_view");

    rules.change(HIDE_PAYROLL);

    assertThat(callEach(listing, null))
        .allSatisfy(
            (tool, reply) -> assertThat(reply.text()).as(tool).doesNotContain("payroll", "closed"));
  }

  @Test
  void noneWritesWhereOnlyReadingIsAllowed() {
    rules.change("databases: {DB: {allow: [read]}}");
    List<JsonNode> before = contents();

    Map<String, ToolReply> replies =
        callEach(tool -> isAimed(tool) && !reads(tool) && !takes(tool, "aql_query"), VISIBLE);

    assertThat(replies).hasSizeGreaterThan(20);
    assertThat(otherThan(replies, "access_denied")).isEmpty();
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void noneEntersAHiddenDatabase() {
    rules.change("hidden_databases: [DB]");

    assertThat(
            otherThan(
                callEach(EveryToolUnderRulesTest::isAimed, VISIBLE), "database_access_denied"))
        .isEmpty();
  }

  private static boolean reads(Tool<?> tool) {
    return tool.policy().operation() == Operation.READ;
  }

  private static boolean takes(Tool<?> tool, String name) {
    return tool.parameters().stream().anyMatch(parameter -> parameter.name().equals(name));
  }

  /** The tools for users are about the server, and would outlast this test's database. */
  private static boolean isAimed(Tool<?> tool) {
    return AIMING.stream().anyMatch(name -> takes(tool, name)) && !takes(tool, "username");
  }

  /** Without a target, the calls have no arguments. */
  private Map<String, ToolReply> callEach(Predicate<Tool<?>> chosen, Target target) {
    Map<String, ToolReply> replies = new TreeMap<>();
    for (String name : client.toolNames()) {
      Tool<?> tool = sandbox.sidecar().gate().exposure().find(name).orElseThrow();
      if (chosen.test(tool)) {
        ObjectNode sent = target == null ? Json.object() : arguments(tool, target);
        replies.put(
            name,
            takes(tool, "confirmation_token")
                ? client.confirmed(name, sent)
                : client.call(name, sent));
      }
    }
    return replies;
  }

  private static List<String> otherThan(Map<String, ToolReply> replies, String code) {
    return replies.entrySet().stream()
        .filter(reply -> !reply.getValue().code().equals(code))
        .map(reply -> reply.getKey() + ": " + reply.getValue().text() + "\n")
        .toList();
  }

  private static ObjectNode arguments(Tool<?> tool, Target target) {
    JsonNode known =
        json(
            """
            {collection_name: 'COLLECTION', from_collection_name: 'people', to_collection_name: 'COLLECTION',
             edge_collection_name: 'EDGES', graph_name: 'GRAPH', view_name: 'VIEW',
             aql_query: 'FOR d IN COLLECTION RETURN d', document_key_or_id: 'ann', index_id_or_name: 'by_a',
             start_vertex: 'people/ann', from_vertex_id: 'people/ann',
             target_vertex: 'COLLECTION/ann', to_vertex_id: 'COLLECTION/ann',
             document_data: {_key: 'ann', a: 1}, documents_data: [{_key: 'ann', a: 1}],
             search_fields: {_key: 'ann'}, from_search_fields: {_key: 'ann'}, to_search_fields: {_key: 'ann'},
             index_definition: {type: 'persistent', fields: ['name']}, schema: {type: 'object'},
             properties: {links: {COLLECTION: {}}},
             edge_definitions: [
               {edge_collection: 'EDGES', from_vertex_collections: ['people'], to_vertex_collections: ['COLLECTION']}]}
            """
                .replace("COLLECTION", target.collection())
                .replace("EDGES", target.edges())
                .replace("GRAPH", tool.name().equals("create-graph") ? "fresh" : target.graph())
                .replace("VIEW", tool.name().equals("create-view") ? "fresh" : target.view()));
    ObjectNode sent = Json.object();
    for (Parameter parameter : tool.parameters()) {
      String name = parameter.name();
      if (known.has(name)) {
        sent.set(name, known.get(name));
      } else if (parameter.required()) {
        sent.set(name, anyValue(parameter));
      }
    }
    return sent;
  }

  private static JsonNode anyValue(Parameter parameter) {
    return parameter.keywords().has("enum")
        ? parameter.keywords().at("/enum/0")
        : json(
            switch (parameter.type()) {
              case OBJECT -> "{name: 'Ann'}";
              case ARRAY -> "[1]";
              default -> "'name'";
            });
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
    return Stream.concat(
            definitions, Stream.of("people", "payroll", "knows", "paid").map(sandbox::stored))
        .toList();
  }
}
