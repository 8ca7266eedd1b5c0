package io.arangomcp.tools.aql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says whether read-only queries give the same rows and, of those that do, which is fastest. */
public final class CompareAqlQueries {
  private static final String METHOD =
      "Every row is compared, as a multiset: the order of rows and of keys is ignored, and 1 equals 1.0. This holds for the data as it is now."
          + " Times are medians of up to 5 runs taken in turn, after a first run that is not counted.";

  /** Time kept back from the queries, so that a slow one fails alone and not the whole call. */
  private static final Duration RESERVE = Duration.ofSeconds(2);

  /** Failures that no query is to blame for. */
  private static final Set<Integer> FAILS_THE_CALL =
      Set.of(
          ErrorNumbers.DATABASE_NOT_FOUND,
          ErrorNumbers.TRANSACTION_ABORTED,
          ErrorNumbers.TRANSACTION_NOT_FOUND);

  record Arguments(
      @Doc("Two or more of {aql_query, bind_vars?, label?}; read-only AQL.")
          List<ObjectNode> queries,
      @Doc("Seconds for each run, at most 30.") @Nullable Double maxRuntime) {}

  record Entry(@Nullable String label, String aqlQuery, @Nullable ObjectNode bindVars) {}

  private static final Signature<Entry> ENTRY = Signature.of(Entry.class);

  public static final Tool<?> TOOL =
      Tool.named("compare-aql-queries", Arguments.class)
          .purpose(
              "Run read-only queries several times, and learn whether they give the same rows and which is fastest. Use it to check a rewrite.")
          .policy(Category.AQL, Effect.WRITE, Risk.MEDIUM, Reach.DATABASE, LimitClass.QUERY)
          .takes(SharedArgument.DATABASE_NAME, SharedArgument.TRANSACTION_ID)
          .is(Trait.ADDITIVE)
          .runs((call, arguments) -> compare(call.database().readOnly(), arguments));

  private CompareAqlQueries() {}

  private static JsonNode compare(Database database, Arguments arguments) {
    List<String> labels = labels(arguments.queries());
    Duration runtime =
        database.aql().runtime(Query.of("").runningAtMostSeconds(arguments.maxRuntime()));
    Map<String, ObjectNode> reports = new HashMap<>();
    List<Contender> contenders = new ArrayList<>();
    for (int i = 0; i < labels.size(); i++) {
      String label = labels.get(i);
      Duration share = spareTime(database).dividedBy(i == labels.size() - 1 ? 1 : 2);
      try {
        Entry entry = ENTRY.read(arguments.queries().get(i), database.rights());
        Query query =
            Query.of(entry.aqlQuery(), entry.bindVars())
                .runningAtMost(Collections.min(List.of(runtime, share)));
        contenders.add(new Contender(database, label, query));
      } catch (Failure e) {
        reports.put(label, failed(label, e));
      }
    }
    repeat(database, contenders, reports);
    contenders.forEach(contender -> reports.put(contender.label(), contender.report()));
    return Json.object(
            "database_queried", database.name(),
            "max_runtime", runtime.toMillis() / 1000.0,
            "query_count", labels.size(),
            "profiled_count", contenders.size(),
            "per_query", labels.stream().map(reports::get).toList())
        .setAll(verdict(contenders));
  }

  private static List<String> labels(List<ObjectNode> queries) {
    List<String> labels = new ArrayList<>();
    for (ObjectNode query : queries) {
      String given = query.path("label").asText("");
      labels.add(given.isEmpty() ? "query_" + (labels.size() + 1) : given);
    }
    if (Set.copyOf(labels).size() < Math.max(2, labels.size())) {
      throw new Failure(
              FailureCode.INVALID_INPUT,
              "A comparison takes two or more queries, each with a label of its own. Nothing was run.")
          .with("query_count", labels.size());
    }
    return labels;
  }

  private static Duration spareTime(Database database) {
    return Collections.max(
        List.of(database.deadline().remaining().minus(RESERVE), Duration.ofMillis(2)));
  }

  /**
   * Rounds, so that a change in the server's load falls on all alike; as many as there is time for.
   */
  private static void repeat(
      Database database, List<Contender> contenders, Map<String, ObjectNode> reports) {
    double roundSeconds = contenders.stream().mapToDouble(Contender::firstRunSeconds).sum();
    for (int round = 0;
        round < Timings.ENOUGH_RUNS && spareTime(database).toMillis() > 2000 * roundSeconds;
        round++) {
      for (Contender contender : List.copyOf(contenders)) {
        try {
          contender.runAgain(database);
        } catch (Failure e) {
          reports.put(contender.label(), failed(contender.label(), e));
          contenders.remove(contender);
        }
      }
    }
  }

  private static ObjectNode failed(String label, Failure failure) {
    if (FAILS_THE_CALL.contains(failure.errorNumber())) {
      throw failure;
    }
    Object code =
        switch (failure.code()) {
          case ARANGO -> failure.errorNumber();
          case AQL_POLICY_DENIED -> failure.wireCode();
          case TOOL_EXECUTION_ERROR -> Texts.lowerCase(FailureCode.INVALID_INPUT);
          case RUNTIME_LIMIT_EXCEEDED -> "aql_execute_error";
          default -> throw failure;
        };
    return Json.object(
            "label", label, "profiled", false, "error", failure.getMessage(), "error_code", code)
        .setAll(failure.details());
  }

  private static ObjectNode verdict(List<Contender> contenders) {
    Map<String, List<Contender>> bySignature =
        contenders.stream()
            .collect(
                Collectors.groupingBy(
                    Contender::signature, LinkedHashMap::new, Collectors.toList()));
    List<List<Contender>> groups = List.copyOf(bySignature.values());
    return Json.object(
        "functionally_equivalent",
        groups.size() == 1 && contenders.size() >= 2,
        "equivalence_groups",
        groups.stream().map(CompareAqlQueries::sortedLabels).toList(),
        "equivalence_method",
        METHOD,
        "fastest_equivalent",
        groups.stream()
            .max(Comparator.comparingInt(List::size))
            .filter(group -> group.size() >= 2)
            .map(CompareAqlQueries::fastest)
            .orElse(null),
        "not_equivalent_warning",
        groups.size() > 1
            ? "The queries give different rows, so only those within one group can replace each other."
            : null);
  }

  private static ObjectNode fastest(List<Contender> group) {
    List<Contender> ranked =
        group.stream()
            .sorted(Comparator.comparingDouble(contender -> contender.serverTimes().median()))
            .toList();
    Contender best = ranked.getFirst();
    List<Contender> level =
        ranked.stream()
            .skip(1)
            .filter(other -> !best.serverTimes().clearlyBeats(other.serverTimes()))
            .toList();
    return best.medians()
        .setAll(
            Json.object(
                "equivalent_group", sortedLabels(group),
                "within_noise", !level.isEmpty(),
                "note",
                    level.isEmpty()
                        ? "Its slowest run beat the fastest run of each other query."
                        : "Its lead over "
                            + String.join(", ", sortedLabels(level))
                            + " is within noise, so speed is no reason to prefer it."));
  }

  private static List<String> sortedLabels(List<Contender> group) {
    return group.stream().map(Contender::label).sorted().toList();
  }
}
