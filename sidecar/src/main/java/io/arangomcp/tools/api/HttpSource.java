package io.arangomcp.tools.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Invocation;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.gate.tool.ToolListing;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** ArangoDB's HTTP API: the operations that are both in its document and in our table. */
record HttpSource(ApiDocument document) implements Catalogue.Source {
  private static final String DATABASE = "database-name";

  /** Later paragraphs are about details, in words that would match every search. */
  private static final int SEARCHED_CHARACTERS = 300;

  /** Twins are left out, since a search finds their tools. */
  @Override
  public List<Entry> entries(Call call) {
    if (!call.exposure().offersHttpApi()) {
      return List.of();
    }
    Map<String, Described> described = document.operations(call);
    return Route.all().stream()
        .filter(route -> route.handling() == Route.Handling.RAW)
        .filter(route -> described.containsKey(route.id()))
        .map(route -> entry(call, route, requireNonNull(described.get(route.id()))))
        .toList();
  }

  @Override
  public Optional<Entry> find(Call call, String name) {
    return Route.find(name).map(route -> entry(call, route));
  }

  private Entry entry(Call call, Route route) {
    if (route.handling() == Route.Handling.REFUSED) {
      throw refusal(call, route, "is refused, because " + route.refusal());
    }
    if (!call.exposure().offersHttpApi()) {
      throw refusal(call, route, "is of ArangoDB's HTTP API, which needs api in MCP_TOOLSETS");
    }
    Described described = document.operations(call).get(route.id());
    if (described == null) {
      throw refusal(call, route, "is not in this ArangoDB's OpenAPI document");
    }
    return entry(call, route, described);
  }

  private static Failure refusal(Call call, Route route, String cause) {
    List<String> instead =
        route.tools().stream()
            .filter(_ -> route.handling() != Route.Handling.RAW)
            .filter(tool -> call.exposure().allows(call.caller(), tool))
            .toList();
    String advice = instead.isEmpty() ? "" : " Use " + String.join(" or ", instead) + ".";
    String message = "%s %s. Nothing was run.%s".formatted(route.id(), cause, advice);
    return new Failure(FailureCode.OPERATION_DENIED, message);
  }

  private static Entry entry(Call call, Route route, Described described) {
    boolean isRaw = route.handling() == Route.Handling.RAW;
    Tool<?> runs =
        isRaw
            ? new RawOperation(route, described).tool()
            : call.exposure().find(route.tools().getFirst()).orElseThrow();
    Tool<?> tool = isRaw ? runs : new TwinOperation(route, described, runs).tool();
    return new Entry(
        route.id(),
        "http",
        described.summary(),
        Texts.abbreviate(described.description(), SEARCHED_CHARACTERS),
        call.exposure().allows(call.caller(), runs),
        () -> {
          ObjectNode contract =
              Json.object("method", route.method(), "path", route.path())
                  .put("details", described.description())
                  .setAll(Entry.contractOf(call, tool));
          contract.set("policy", ToolListing.policy(runs));
          return isRaw
              ? contract.set("responses", described.responses())
              : contract.put("runs_as", runs.name());
        },
        arguments -> new Invocation(tool, withDatabaseName(tool, arguments)));
  }

  /** ArangoDB's name for the database is accepted beside ours. */
  private static ObjectNode withDatabaseName(Tool<?> tool, ObjectNode arguments) {
    String ours = SharedArgument.DATABASE_NAME.wireName();
    if (!tool.takes(SharedArgument.DATABASE_NAME)
        || !arguments.has(DATABASE)
        || arguments.has(ours)) {
      return arguments;
    }
    ObjectNode renamed = Json.object().setAll(arguments);
    return renamed.set(ours, renamed.remove(DATABASE));
  }
}
