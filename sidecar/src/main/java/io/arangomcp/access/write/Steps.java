package io.arangomcp.access.write;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.aql.Query;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each call did in an open transaction, for whoever approves its commit. */
public final class Steps {
  private static final int MOST = 200;
  private static final int LONGEST_QUERY = 1000;

  /**
   * @param writes how many documents, under words such as "removed in people"
   */
  public record Step(
      String tool, @Nullable String query, @Nullable String bindVars, Map<String, Long> writes) {
    public ObjectNode toJson() {
      return Json.objectWithoutNulls(
          "tool", tool, "aql_query", query, "bind_vars", bindVars, "writes", writes);
    }

    /** One line for a person, in which the caller's text stands only as JSON. */
    public String describe() {
      String done =
          writes.entrySet().stream()
              .map(each -> each.getValue() + " " + each.getKey())
              .collect(joining(", "));
      return "%s: %s%s%s"
          .formatted(
              tool,
              done.isEmpty() ? "nothing" : done,
              query == null ? "" : ", by " + Json.text(Json.of(query)),
              bindVars == null ? "" : " with " + bindVars);
    }

    public static Step of(JsonNode json) {
      Map<String, Long> writes = new LinkedHashMap<>();
      json.path("writes").forEachEntry((what, number) -> writes.put(what, number.asLong()));
      return new Step(
          json.path("tool").asText(),
          json.path("aql_query").textValue(),
          json.path("bind_vars").textValue(),
          writes);
    }
  }

  private final List<Step> steps = new ArrayList<>();

  /** A run of like calls is one step, so that many small ones cannot bury a large one. */
  void begin(String tool, @Nullable Query query) {
    Step next =
        steps.size() >= MOST
            ? new Step("further calls", null, null, new LinkedHashMap<>())
            : new Step(
                tool,
                query == null ? null : Texts.abbreviate(query.text(), LONGEST_QUERY),
                query == null || query.bindVars().isEmpty()
                    ? null
                    : Texts.abbreviate(Json.text(query.bindVars()), LONGEST_QUERY),
                new LinkedHashMap<>());
    if (steps.isEmpty()
        || !steps
            .getLast()
            .equals(new Step(next.tool, next.query, next.bindVars, steps.getLast().writes))) {
      steps.add(next);
    }
  }

  void count(String what, Collection<String> collections, long number) {
    if (!steps.isEmpty()) {
      String where = collections.stream().map(Json::quote).collect(joining(" and "));
      steps.getLast().writes().merge(what + " in " + where, number, Long::sum);
    }
  }

  List<Step> all() {
    return steps;
  }
}
