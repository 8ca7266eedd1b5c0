package io.arangomcp.operations.named;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Holds the runtimes to an example and to each other.
 *
 * <p>Keys, revisions, times and random values differ in every run. They are told from a true
 * difference by running in the worker both before and after Foxx: what the worker does not repeat
 * is not compared.
 */
public final class RuntimeComparison {
  private RuntimeComparison() {}

  /**
   * What is wrong; nothing if the example holds alike in each runtime.
   *
   * @param trial runs the example and aborts
   */
  public static List<String> faults(
      Function<ScriptRuntime, Example.Verdict> trial, boolean inFoxxToo) {
    List<String> faults = new ArrayList<>();
    Example.Verdict worker = trial.apply(ScriptRuntime.SIDECAR);
    worker.mismatches().forEach(mismatch -> faults.add("sidecar: " + mismatch));
    if (inFoxxToo) {
      Example.Verdict foxx = trial.apply(ScriptRuntime.FOXX);
      foxx.mismatches().forEach(mismatch -> faults.add("foxx: " + mismatch));
      if (!comparable(foxx).equals(comparable(worker))) {
        ObjectNode workerAgain = comparable(trial.apply(ScriptRuntime.SIDECAR));
        compare("", comparable(worker), comparable(foxx), workerAgain, faults);
      }
    }
    return faults;
  }

  /** V8 and GraalJS word their own errors differently, so of an error only the number counts. */
  private static ObjectNode comparable(Example.Verdict verdict) {
    return verdict.observed().deepCopy().without("error");
  }

  private static void compare(
      String place, JsonNode worker, JsonNode foxx, JsonNode workerAgain, List<String> faults) {
    if (worker.isObject() && foxx.isObject()) {
      Set<String> names = new LinkedHashSet<>(Json.names(worker));
      // An object may be keyed by what is generated.
      if (names.stream().allMatch(workerAgain::has)) {
        names.addAll(Json.names(foxx));
      }
      for (String name : names) {
        compare(
            place + "/" + name, worker.path(name), foxx.path(name), workerAgain.path(name), faults);
      }
    } else if (worker.isArray() && foxx.isArray() && worker.size() == foxx.size()) {
      for (int i = 0; i < worker.size(); i++) {
        compare(place + "/" + i, worker.path(i), foxx.path(i), workerAgain.path(i), faults);
      }
    } else if (!worker.equals(foxx) && worker.equals(workerAgain)) {
      faults.add(
          "the runtimes differ at %s: %s in the sidecar, %s in Foxx."
              .formatted(place, shown(worker), shown(foxx)));
    }
  }

  private static String shown(JsonNode value) {
    return value.isMissingNode() ? "nothing" : Json.abbreviate(value, 200);
  }
}
