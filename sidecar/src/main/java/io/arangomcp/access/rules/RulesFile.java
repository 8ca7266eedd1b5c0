package io.arangomcp.access.rules;

import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.SettingsException;
import java.io.StringReader;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads the rules file. A rule that is misread hides nothing, so whatever is not plainly one of the
 * known forms is refused, with its line. Names are taken as typed: {@code no} and {@code 007} are
 * names, not a boolean and a number.
 */
record RulesFile(Path file, List<String> profiles) {
  private static final List<String> TOP_KEYS =
      Texts.words(
          "version enabled allow allowed_actors hidden_databases hidden_collections databases actors");
  private static final List<String> ACTOR_KEYS =
      Texts.words("enabled profile allow hidden_databases hidden_collections databases");
  private static final List<String> DATABASE_KEYS =
      Texts.words("enabled allow allowed_actors hidden_collections");
  private static final List<String> RIGHTS =
      Arrays.stream(Right.values()).map(Texts::lowerCase).toList();

  /** What word processors and web pages put in place of plain quotes and spaces, and its like. */
  private static final String MISTYPED = "(?s).*[\\p{Pi}\\p{Pf}\\p{C}\\u00A0].*|\\s.*|.*\\s";

  /**
   * @throws SettingsException naming the line and the fault
   */
  static Section parse(Path file, String text, List<String> profiles) {
    Node root;
    try {
      root = new Yaml(new LoaderOptions()).compose(new StringReader(text));
    } catch (MarkedYAMLException e) {
      int line = e.getProblemMark().getLine() + 1;
      String problem = (e.getContext() == null ? "" : e.getContext() + ", ") + e.getProblem();
      throw new SettingsException(
          "%s, line %d, is not valid YAML: %s.%s"
              .formatted(file, line, problem, noBreakSpace(text)));
    } catch (YAMLException e) {
      throw new SettingsException(file + " is not valid YAML: " + e.getMessage());
    }
    if (root == null) {
      throw new SettingsException(
          file + " is empty. To have no rules, write \"version: 1\" in it.");
    }
    return new RulesFile(file, profiles).section(root, TOP_KEYS);
  }

  /** It looks like a space, YAML takes it for a letter, and the parser blames a later line. */
  private static String noBreakSpace(String text) {
    int at = text.indexOf('\u00A0');
    return at < 0
        ? ""
        : " Line %d has a no-break space; type a plain one."
            .formatted(text.substring(0, at + 1).lines().count());
  }

  private Section section(Node node, List<String> keys) {
    Map<String, Node> fields = entries(node, key -> choice(key, keys));
    Function<String, Optional<Node>> field = key -> Optional.ofNullable(fields.get(key));
    Node version = fields.get("version");
    if (version != null && !text(version).equals("1")) {
      throw fault(version, "this release reads version 1, not " + Json.quote(text(version)) + ".");
    }
    return new Section(
        field.apply("enabled").map(this::flag).orElse(true),
        field.apply("allow").map(this::rights).orElse(Section.ALL_RIGHTS),
        field.apply("allowed_actors").map(this::names).orElse(Section.ANYONE),
        field.apply("profile").map(name -> choice(name, profiles)).orElse(null),
        field.apply("hidden_databases").map(this::names).orElse(List.of()),
        field.apply("hidden_collections").map(this::collections).orElse(List.of()),
        field.apply("databases").map(all -> sections(all, DATABASE_KEYS)).orElse(Map.of()),
        field.apply("actors").map(all -> sections(all, ACTOR_KEYS)).orElse(Map.of()));
  }

  private Map<String, Section> sections(Node node, List<String> keys) {
    Map<String, Section> sections = new LinkedHashMap<>();
    entries(node, this::name).forEach((name, value) -> sections.put(name, section(value, keys)));
    return sections;
  }

  private Map<String, Node> entries(Node node, Function<Node, String> keyReader) {
    if (!(node instanceof MappingNode mapping)) {
      throw fault(node, "expected \"name: value\" lines here. Check the indentation.");
    }
    Map<String, Node> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      Node keyNode = entry.getKeyNode();
      if (keyNode.getTag().equals(Tag.MERGE)) {
        throw fault(keyNode, "merging with << is not supported. Write the rules out.");
      }
      String key = keyReader.apply(keyNode);
      if (entry.getValueNode().getTag().equals(Tag.NULL)) {
        throw fault(keyNode, key, "has no value. Give one, write [] for none, or remove the line.");
      }
      if (entries.put(key, entry.getValueNode()) != null) {
        throw fault(keyNode, key, "is given twice.");
      }
    }
    return entries;
  }

  private boolean flag(Node node) {
    return Set.of("true", "yes", "on")
        .contains(choice(node, List.of("true", "false", "yes", "no", "on", "off")));
  }

  private Set<Right> rights(Node node) {
    return items(node).stream()
        .map(item -> Right.valueOf(choice(item, RIGHTS).toUpperCase(Locale.ROOT)))
        .collect(Collectors.toUnmodifiableSet());
  }

  private List<String> collections(Node node) {
    for (Node item : items(node)) {
      if (name(item).contains("/")) {
        throw fault(item, "a collection's name has no slash. Name its database under databases.");
      }
    }
    return names(node);
  }

  private List<String> names(Node node) {
    return items(node).stream().map(this::name).toList();
  }

  private List<Node> items(Node node) {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue();
    }
    throw fault(node, "expected a list, such as [first, second].");
  }

  private String name(Node node) {
    String name = text(node);
    if (name.isEmpty() || name.matches(MISTYPED)) {
      throw fault(
          node,
          name,
          "is empty, or has a curly quote, an invisible character or a space at one end. Type it again.");
    }
    if (node instanceof ScalarNode scalar && scalar.isPlain() && name.matches(".*[\\s,;].*")) {
      throw fault(
          node,
          name,
          "looks like several names. Give each its own list item, or put the one name in quotes.");
    }
    // ArangoDB accepts names in this form only.
    return Normalizer.normalize(name, Normalizer.Form.NFC);
  }

  private String choice(Node node, List<String> choices) {
    String typed = text(node);
    String chosen = typed.toLowerCase(Locale.ROOT);
    if (!choices.contains(chosen)) {
      String help =
          Texts.suggestion(typed, choices) + " The choices are " + String.join(", ", choices);
      throw fault(node, typed, "is not known here." + help + ".");
    }
    return chosen;
  }

  private String text(Node node) {
    if (node instanceof ScalarNode scalar && scalar.getTag().startsWith(Tag.PREFIX)) {
      return scalar.getValue();
    }
    throw fault(node, "expected a single plain value.");
  }

  private SettingsException fault(Node node, String typed, String predicate) {
    return fault(node, Json.quote(typed) + " " + predicate);
  }

  private SettingsException fault(Node node, String what) {
    return new SettingsException(
        "%s, line %d: %s".formatted(file, node.getStartMark().getLine() + 1, what));
  }
}
