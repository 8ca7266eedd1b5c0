package io.arangomcp.tools.template;

import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.tool.Exposure;
import io.arangomcp.identity.Caller;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The templates in force at one moment.
 *
 * <p>An operator's template replaces a built-in one with its id. A category that either of them
 * uses is closed to saved templates, so one can neither hide a vetted query nor pass for one.
 */
final class Catalogue {
  private final SortedMap<String, Template> byId = new TreeMap<>();
  private final Map<String, String> problems = new TreeMap<>();
  private final Set<String> reserved = new HashSet<>();

  Catalogue(
      List<Template> builtIn, List<TemplateFolder.Entry> own, List<TemplateFolder.Entry> saved) {
    for (Template template : builtIn) {
      byId.put(template.id(), template);
      reserved.add(template.category());
    }
    for (TemplateFolder.Entry entry : own) {
      reserved.add(entry.category().toLowerCase(Locale.ROOT));
      add(entry);
    }
    saved.stream().filter(entry -> !reserves(entry.category())).forEach(this::add);
    byId.values().removeIf(template -> problems.containsKey(template.category()));
  }

  private void add(TemplateFolder.Entry entry) {
    entry.templates().forEach(template -> byId.put(template.id(), template));
    if (entry.problem() != null) {
      problems.put(entry.category(), entry.problem());
    }
  }

  /** In the order of their ids. */
  List<Template> usableBy(Caller caller, Exposure exposure) {
    return byId.values().stream()
        .filter(template -> exposure.allows(caller, RunTemplate.standIn(template)))
        .toList();
  }

  /** What is wrong with each file whose templates are missing. */
  List<String> problems() {
    return List.copyOf(problems.values());
  }

  boolean reserves(String category) {
    return reserved.contains(category.toLowerCase(Locale.ROOT));
  }

  boolean has(String id) {
    return byId.containsKey(id);
  }

  Template get(String id) {
    Template found = byId.get(id);
    if (found != null) {
      return found;
    }
    String problem = problems.get(Template.categoryOf(id));
    // A file that cannot be read may not have the category that is presumed for it.
    String doubt =
        problems.isEmpty() ? "" : " It may be in a file that it reports under unreadable_files.";
    throw Failure.ofTool(
        problem == null
            ? "There is no template %s.%s list-templates lists them.%s"
                .formatted(Json.quote(id), Texts.suggestion(id, byId.keySet()), doubt)
            : "The template %s cannot be used until the operator mends its file. %s"
                .formatted(Json.quote(id), problem));
  }
}
