package io.arangomcp.gate.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.AccessRules;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Setting;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Profile;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.identity.Caller;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The first step, visible: which tools a caller has. What is not listed here cannot be called by
 * any road.
 */
public final class Exposure {

  private final Map<String, Tool<?>> tools = new LinkedHashMap<>();
  private final AccessRules rules;
  private final Profile profile;
  private final Set<Category> toolsets;
  private final boolean compact;

  /** The toolsets, and what the surface adds to them. */
  private final Set<Category> added;

  private final Set<String> deniedTools = new TreeSet<>();
  private final Set<Category> deniedCategories;

  /**
   * @param isOperation knows the names that may be denied though they are not tools'
   * @throws SettingsException if a setting names a profile, toolset, tool or category that does not
   *     exist
   */
  public Exposure(
      List<Tool<?>> all, Settings settings, AccessRules rules, Predicate<String> isOperation) {
    this.rules = rules;
    for (Tool<?> tool : all) {
      if (tools.put(tool.name(), tool) != null) {
        throw new SettingsException("Two tools are named " + Json.quote(tool.name()) + ".");
      }
    }
    profile = profileOf(settings);
    toolsets = chooseAll(settings, PolicySettings.TOOLSETS, byName(Profile.TOOLSETS));
    compact = settings.get(PolicySettings.SURFACE) == PolicySettings.Surface.COMPACT;
    added = new LinkedHashSet<>(toolsets);
    if (compact) {
      added.add(Category.API);
    }
    Set<Category> deniable = EnumSet.complementOf(EnumSet.of(Category.SERVER));
    deniedCategories = chooseAll(settings, PolicySettings.DENIED_CATEGORIES, byName(deniable));
    for (String name : settings.get(PolicySettings.DENIED_TOOLS)) {
      boolean operation = !tools.containsKey(name) && isOperation.test(name);
      deniedTools.add(operation ? name : choose(PolicySettings.DENIED_TOOLS, name, tools).name());
    }
  }

  public static Profile profileOf(Settings settings) {
    String name = settings.get(PolicySettings.PROFILE);
    return choose(PolicySettings.PROFILE, name, byName(EnumSet.allOf(Profile.class)));
  }

  private static <E extends Enum<E>> Map<String, E> byName(Set<E> constants) {
    Map<String, E> named = new LinkedHashMap<>();
    constants.forEach(constant -> named.put(Texts.lowerCase(constant), constant));
    return named;
  }

  private static <T> Set<T> chooseAll(
      Settings settings, Setting<List<String>> setting, Map<String, T> choices) {
    return new LinkedHashSet<>(
        settings.get(setting).stream().map(name -> choose(setting, name, choices)).toList());
  }

  private static <T> T choose(Setting<?> setting, String name, Map<String, T> choices) {
    T chosen = choices.getOrDefault(name, choices.get(name.toLowerCase(Locale.ROOT)));
    if (chosen == null) {
      String all =
          choices.size() > 20 ? "" : " It takes " + String.join(", ", choices.keySet()) + ".";
      throw new SettingsException(
          "%s has the unknown name %s.%s%s"
              .formatted(
                  setting.name(), Json.quote(name), Texts.suggestion(name, choices.keySet()), all));
    }
    return chosen;
  }

  public Profile profile() {
    return profile;
  }

  /** Every tool there is, whether or not anyone may use it. */
  public List<Tool<?>> all() {
    return List.copyOf(tools.values());
  }

  /** A tool by name, whether or not anyone may use it. */
  public Optional<Tool<?>> find(String name) {
    return Optional.ofNullable(tools.get(name));
  }

  public boolean allows(Caller caller, Tool<?> tool) {
    return isActive(caller, tool) && TokenGrants.hasScope(caller, tool);
  }

  /** Whether the caller would have the tool, given a token with every scope. */
  public boolean isActive(Caller caller, Tool<?> tool) {
    return isIn(profile, tool, added)
        && ActorRules.leave(rules, caller, tool, other -> isIn(other, tool, added))
        && !isDenied(tool)
        && deniedAmong(tool.twins()).isEmpty();
  }

  /** Whether a profile has the tool, given these toolsets and no denylist. */
  public boolean isIn(Profile chosen, Tool<?> tool, Set<Category> withToolsets) {
    Stream<Tool<?>> twins = tool.twins().stream().flatMap(twin -> find(twin).stream());
    boolean inRag = tool.is(Trait.IN_RAG) || twins.anyMatch(twin -> twin.is(Trait.IN_RAG));
    return chosen.has(tool.policy(), inRag, withToolsets);
  }

  /** A misspelt name in {@code stands_for} would silently escape its tool's denial. */
  public void requireKnown(String owner, List<String> twins) {
    for (String twin : twins) {
      if (!tools.containsKey(twin)) {
        throw new SettingsException(
            "The %s has the unknown tool %s in stands_for.%s"
                .formatted(owner, Json.quote(twin), Texts.suggestion(twin, tools.keySet())));
      }
    }
  }

  /** The first of these tools that a denylist names. Whatever stands for one is denied with it. */
  public Optional<String> deniedAmong(Collection<String> twins) {
    return twins.stream().filter(twin -> find(twin).filter(this::isDenied).isPresent()).findFirst();
  }

  /** Whether the caller has a tool of this kind. */
  boolean allows(Caller caller, Trait trait) {
    return tools.values().stream().anyMatch(tool -> tool.is(trait) && allows(caller, tool));
  }

  /** The name of the tool that runs any other by name. */
  public Optional<String> forwarder() {
    return tools.values().stream()
        .filter(tool -> tool.declared.forwardsTo != null)
        .map(Tool::name)
        .findFirst();
  }

  public boolean allows(Caller caller, String name) {
    return find(name).filter(tool -> allows(caller, tool)).isPresent();
  }

  /** Refuses a caller whom the access rules leave nothing, so that the refusal says why. */
  public void requireAdmitted(Caller caller) {
    rules.requireAdmitted(caller.actor());
  }

  private boolean isDenied(Tool<?> tool) {
    return deniedTools.contains(tool.name()) || deniedCategories.contains(tool.policy().category());
  }

  public List<Tool<?>> toolsOf(Caller caller) {
    return tools.values().stream().filter(tool -> allows(caller, tool)).toList();
  }

  /**
   * Those of the caller's tools that a client is told of. The others can be called all the same.
   */
  public List<Tool<?>> listedTo(Caller caller) {
    return toolsOf(caller).stream().filter(this::isListed).toList();
  }

  private boolean isListed(Tool<?> tool) {
    return !compact || tool.policy().category() == Category.API || tool.is(Trait.IN_COMPACT);
  }

  public boolean isCompact() {
    return compact;
  }

  /** The compact surface brings the tools of toolset api, but not this. */
  public boolean offersHttpApi() {
    return toolsets.contains(Category.API);
  }

  /** The policy in force, as this caller sees it. */
  public ObjectNode summary(Caller caller) {
    List<String> names = toolsOf(caller).stream().map(Tool::name).sorted().toList();
    return Json.object(
        "profile", Texts.lowerCase(profile),
        "toolsets", sortedNames(toolsets),
        "denied_tools", deniedTools,
        "denied_categories", sortedNames(deniedCategories),
        "tool_count", names.size(),
        "tools", names);
  }

  private static List<String> sortedNames(Set<Category> categories) {
    return categories.stream().map(Texts::lowerCase).sorted().toList();
  }
}
