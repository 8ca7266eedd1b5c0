package io.arangomcp.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a live reply with a recorded one. Values that vary between runs need only be alike. */
final class RecordedReply {
  private static final Set<String> VOLATILE =
      Set.of(
          "_rev",
          "_oldRev",
          "revision",
          "checksum",
          "globallyUniqueId",
          "executionTime",
          "peakMemoryUsage",
          "profile",
          "figures",
          "selectivityEstimate",
          "token",
          "fingerprint",
          "created_at");
  private static final Set<String> LISTINGS =
      Set.of("keyGenerators", "graphs", "edges", "identifiers");

  /**
   * Recorded ids and generated keys have five digits or more; those that examples choose, fewer.
   */
  private static final Pattern GENERATED = Pattern.compile("\\d{5,}");

  private RecordedReply() {}

  static List<String> differences(JsonNode recorded, ArangoHttp.Reply live) {
    if (recorded.path("status").asInt() != live.status()) {
      return List.of("expected " + recorded.path("status") + ", but " + live);
    }
    List<String> found = new ArrayList<>();
    for (var header : recorded.path("headers").properties()) {
      String expected = header.getValue().asText();
      String actual = live.headers().firstValue(header.getKey()).orElse("");
      boolean alike =
          switch (header.getKey()) {
            case "etag" ->
                !actual.isEmpty() && expected.startsWith("\"") == actual.startsWith("\"");
            case "content-type" ->
                live.text().isEmpty() || actual.startsWith(expected.split(";", -1)[0]);
            default -> matches(expected, actual);
          };
      if (!alike) {
        found.add("header %s: expected %s, got %s".formatted(header.getKey(), expected, actual));
      }
    }
    if (recorded.has("body")) {
      compare("", "", recorded.get("body"), live.json(), found);
    } else if (!recorded.path("bodyText").asText().equals(live.text())) {
      found.add("unexpected body " + live.text());
    }
    return found;
  }

  private static void compare(
      String path, String name, JsonNode expected, JsonNode actual, List<String> found) {
    if (expected.getNodeType() != actual.getNodeType()) {
      found.add(
          "%s: expected %s, got %s"
              .formatted(path, expected, actual.isMissingNode() ? "nothing" : actual));
    } else if (VOLATILE.contains(name)
        || path.equals("/extra/stats/nodes")
        || path.matches("/stats/(rules.*|plansCreated)")) {
      return;
    } else if (path.matches("(/extra)?/plan|/plans/\\d+")) {
      comparePlans(path, expected, actual, found);
    } else if (LISTINGS.contains(name)) {
      List<JsonNode> unmatched = new ArrayList<>(actual.valueStream().toList());
      for (JsonNode item : expected) {
        unmatched.stream()
            .filter(candidate -> isAlike(item, candidate))
            .findFirst()
            .ifPresentOrElse(unmatched::remove, () -> found.add(path + ": lacks " + item));
      }
      unmatched.forEach(item -> found.add(path + ": unexpected " + item));
    } else if (expected.isObject()) {
      Set<String> names = new TreeSet<>();
      expected.fieldNames().forEachRemaining(names::add);
      actual.fieldNames().forEachRemaining(names::add);
      if (expected.has("valid_until")) {
        // Whether a token with a fixed expiry is active depends on today's date.
        names.remove("active");
      }
      names.forEach(
          child ->
              compare(path + "/" + child, child, expected.path(child), actual.path(child), found));
    } else if (expected.isArray()) {
      for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
        compare(path + "/" + i, "", expected.path(i), actual.path(i), found);
      }
    } else if (!((expected.isTextual() || name.equals("lastValue"))
        ? matches(expected.asText(), actual.asText())
        : Json.canonical(expected).equals(Json.canonical(actual)))) {
      found.add("%s: expected %s, got %s".formatted(path, expected, actual));
    }
  }

  /** The optimizer's choices are compared by shape; what the query touches must be the same. */
  private static void comparePlans(
      String path, JsonNode expected, JsonNode actual, List<String> found) {
    for (String name : List.of("collections", "isModificationQuery")) {
      compare(path + "/" + name, name, expected.path(name), actual.path(name), found);
    }
    for (String name :
        List.of("nodes", "rules", "variables", "estimatedCost", "estimatedNrItems")) {
      if (expected.path(name).getNodeType() != actual.path(name).getNodeType()) {
        found.add(path + "/" + name + ": expected a value like " + expected.path(name));
      }
    }
    if (!indexedFields(expected).equals(indexedFields(actual))) {
      found.add(
          "%s: expected indexes on %s, got %s"
              .formatted(path, indexedFields(expected), indexedFields(actual)));
    }
  }

  private static List<JsonNode> indexedFields(JsonNode plan) {
    return plan.path("nodes")
        .valueStream()
        .flatMap(node -> node.path("indexes").valueStream())
        .map(index -> index.path("fields"))
        .toList();
  }

  private static boolean isAlike(JsonNode expected, JsonNode actual) {
    List<String> found = new ArrayList<>();
    compare("", "", expected, actual, found);
    return found.isEmpty();
  }

  private static boolean matches(String recorded, String live) {
    return live.matches(
        Stream.of(GENERATED.split(recorded, -1))
            .map(Pattern::quote)
            .collect(Collectors.joining("\\d+")));
  }
}
