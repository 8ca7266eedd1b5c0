package io.arangomcp.tools.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Other ways to ask for an operation: {@code search/phrases.txt}, and ArangoDB's names for it. */
final class Phrases {
  private static final Map<String, List<String>> BY_OPERATION = read();

  private Phrases() {}

  static List<String> of(String operation) {
    return BY_OPERATION.getOrDefault(operation, List.of());
  }

  private static Map<String, List<String>> read() {
    Map<String, List<String>> phrases = new HashMap<>();
    Route.pairsIn("/search/phrases.txt")
        .forEach((name, all) -> phrases.put(name, new ArrayList<>(List.of(all.split(", ")))));
    for (Route route : Route.all()) {
      if (route.handling() != Route.Handling.RAW) {
        for (String tool : route.tools()) {
          phrases.computeIfAbsent(tool, _ -> new ArrayList<>()).add(route.id());
        }
      }
    }
    return phrases;
  }
}
