package io.arangomcp.tools.view;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.tools.Shapes;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A view's properties, under ArangoDB's names. */
record ViewProperties(ObjectNode json) {
  private static final Map<String, String> CONTRACT_NAMES =
      Map.ofEntries(
          Map.entry("globallyUniqueId", "global_id"),
          Map.entry("cleanupIntervalStep", "cleanup_interval_step"),
          Map.entry("commitIntervalMsec", "commit_interval_msec"),
          Map.entry("consolidationIntervalMsec", "consolidation_interval_msec"),
          Map.entry("consolidationPolicy", "consolidation_policy"),
          Map.entry("primarySort", "primary_sort"),
          Map.entry("primarySortCompression", "primary_sort_compression"),
          Map.entry("storedValues", "stored_values"),
          Map.entry("writebufferIdle", "writebuffer_idle"),
          Map.entry("writebufferActive", "writebuffer_active"),
          Map.entry("writebufferSizeMax", "writebuffer_max_size"));

  private static final Map<String, String> ARANGO_NAMES =
      CONTRACT_NAMES.entrySet().stream()
          .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

  /** ArangoDB accepts a change to these without a word, and does not make it. */
  private static final List<String> FIXED_AT_CREATION =
      List.of(
          "name",
          "type",
          "primarySort",
          "primarySortCompression",
          "primarySortCache",
          "primaryKeyCache",
          "storedValues",
          "optimizeTopK",
          "writebufferIdle",
          "writebufferActive",
          "writebufferSizeMax");

  /** Takes the contract's names too, so that what a caller has read can be sent back. */
  static ViewProperties given(@Nullable ObjectNode properties) {
    ObjectNode renamed =
        Shapes.renamed(requireNonNullElse(properties, Json.object()), ARANGO_NAMES);
    return new ViewProperties(renamed.remove(List.of("id", "globallyUniqueId")));
  }

  /** The contract's shape of a view. */
  static ObjectNode shape(JsonNode view) {
    return Shapes.renamed(view, CONTRACT_NAMES);
  }

  ObjectNode changeable() {
    return json.deepCopy().remove(FIXED_AT_CREATION);
  }

  /** Those of these properties that a change to the view left as they were. */
  List<String> ignoredBy(JsonNode changed) {
    return FIXED_AT_CREATION.stream()
        .filter(name -> json.has(name) && !json.get(name).equals(changed.get(name)))
        .toList();
  }
}
