package io.arangomcp.tools.memory;

import static io.arangomcp.tools.Checks.require;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.config.Login;
import io.arangomcp.embedding.Embedder;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.identity.Caller;
import io.arangomcp.operations.BuiltIn;
import io.arangomcp.operations.ExactJson;
import io.arangomcp.operations.Operations;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** The five memory tools, and what they have in common. */
public record MemoryTools(Embedder embedder, Operations operations, Clock clock) {
  private static final List<String> MEMORY_TYPES =
      List.of("pattern", "feedback", "user", "project", "reference");
  static final String TYPES = "pattern, feedback, user, project or reference.";

  public List<Tool<?>> all() {
    SavePattern saving = new SavePattern(this);
    return List.of(
        new PatternSearch(this).tool(),
        saving.saveTool(),
        saving.indexTool(),
        new PatternApplied(this).tool(),
        new SaveDriftAlert(this).tool());
  }

  static <A extends Record> Tool.Builder<A> declare(
      String name, Class<A> arguments, Effect effect, Risk risk, LimitClass limits) {
    return Tool.named(name, arguments)
        .policy(Category.MEMORY, effect, risk, Reach.SHARED_MEMORY, limits)
        .takes(SharedArgument.DATABASE_NAME)
        .is(Trait.WRAPS_ERRORS)
        .checks((call, _) -> call.database().rights().require(Right.READ));
  }

  /** Runs an action of {@code operations/memory.js}, whose input is given as exact JSON text. */
  ObjectNode write(
      Call call, MemoryStore store, String action, ObjectNode input, ObjectNode options) {
    ObjectNode params = Json.object("action", action, "store", store.forScript());
    params.put("exclusive", locksExclusively(call)).put("input", ExactJson.text(input));
    params.setAll(options);
    return (ObjectNode)
        operations.run(call.database(), BuiltIn.MEMORY.script(), params).reporting(call::meta);
  }

  /** Writers take turns, where they would conflict. A preview may not, and has no need to. */
  static boolean locksExclusively(Call call) {
    return !call.database().writer().isRehearsing();
  }

  /** Everyone at a keyboard is the same actor, so there the database user says more. */
  static String author(Call call) {
    Caller caller = call.caller();
    return caller.equals(Caller.local(caller.login()))
            && caller.login() instanceof Login.Password login
        ? login.username()
        : caller.actor();
  }

  static String oneOf(String argument, String given, List<String> choices) {
    String message =
        "%s must be one of %s, not %s. Nothing was changed."
            .formatted(argument, String.join(", ", choices), Json.quote(given));
    Optional<String> chosen = choices.stream().filter(given.strip()::equalsIgnoreCase).findFirst();
    return chosen.orElseThrow(() -> Failure.ofTool(message));
  }

  static String memoryType(String given) {
    return oneOf("memory_type", given, MEMORY_TYPES);
  }

  static String filled(String argument, String text) {
    require(!text.isBlank(), argument + " is empty. Nothing was run.");
    return text;
  }
}
