package io.arangomcp.access.schema;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.arangomcp.common.Json;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The documents that a query states in its text and its bind variables, read from ArangoDB's syntax
 * tree.
 *
 * <p>It follows literals, bind variables, attribute accesses, a few functions such as MERGE, LET,
 * and FOR over a stated array. Any other value is unknown, and nothing is held against it. It
 * ignores FILTER, so a document here is one that the query may write.
 */
public final class StatedWrites {
  private static final JsonNode UNKNOWN = TextNode.valueOf("\0computed by the query");
  private static final int MOST_STEPS = 20_000;
  private static final Set<String> ABOUT_NAMES = Set.of("required", "additionalProperties");
  private static final Set<String> ABOUT_ABSENCE =
      Set.of("required", "dependencies", "minProperties");

  /** A document or, unless it is {@code whole}, a patch. */
  public record Stated(String collection, ObjectNode document, boolean whole) {
    /** The violations that hold whatever the unknown values and the stored document are. */
    public List<Violation> violations(SchemaRule rule) {
      return rule.violations(document).stream().filter(this::isCertain).toList();
    }

    private boolean isCertain(Violation violation) {
      if (violation.amongAlternatives()) {
        return whole && !hasUnknown(document);
      }
      return (whole || !ABOUT_ABSENCE.contains(violation.keyword()))
          && (ABOUT_NAMES.contains(violation.keyword()) || !hasUnknown(violation.value()));
    }
  }

  private final ObjectNode bindVars;
  private final Map<String, JsonNode> variables = new HashMap<>();
  private final Set<Stated> found = new LinkedHashSet<>();
  private int steps;

  private StatedWrites(ObjectNode bindVars) {
    this.bindVars = bindVars;
  }

  /** Reads the body of {@code POST /_api/query}. */
  public static Set<Stated> in(JsonNode parsed, ObjectNode bindVars) {
    StatedWrites writes = new StatedWrites(bindVars);
    writes.follow(parsed.at("/ast/0/subNodes"), 0);
    return writes.found;
  }

  private void follow(JsonNode statements, int from) {
    for (int i = from; i < statements.size() && steps++ < MOST_STEPS; i++) {
      JsonNode parts = statements.path(i).path("subNodes");
      String variable = parts.path(0).path("id").asText();
      switch (statements.path(i).path("type").asText()) {
        case "let" -> variables.put(variable, value(parts.path(1)));
        case "for" -> {
          JsonNode rows = value(parts.path(1));
          if (rows.isArray()) {
            for (JsonNode row : rows) {
              variables.put(variable, row);
              follow(statements, i + 1);
            }
            return;
          }
        }
        case "insert", "replace" -> add(parts, 2, true);
        case "update" -> add(parts, 2, false);
        case "upsert" -> {
          // The patch comes first: what the new document lacks is no fault if one was stored.
          add(parts, 4, false);
          add(parts, 3, true);
        }
        default -> {}
      }
    }
  }

  private void add(JsonNode parts, int position, boolean whole) {
    JsonNode target = parts.path(1);
    String name = target.path("name").asText();
    boolean isNamed = target.path("type").asText().equals("collection");
    if (value(parts.path(position)) instanceof ObjectNode document) {
      found.add(new Stated(isNamed ? name : bindVars.path(name).asText(), document, whole));
    }
  }

  private JsonNode value(JsonNode node) {
    JsonNode parts = node.path("subNodes");
    String name = node.path("name").asText();
    return switch (node.path("type").asText()) {
      case "value" -> Json.of(node.path("value"));
      case "parameter" -> Json.of(bindVars.path(name));
      case "reference" -> variables.getOrDefault(node.path("id").asText(), UNKNOWN);
      case "array" -> Json.array(parts.valueStream().map(this::value).toList());
      case "object" -> object(parts);
      case "attribute access" ->
          value(parts.path(0)) instanceof ObjectNode holder ? Json.of(holder.path(name)) : UNKNOWN;
      case "unary minus" ->
          value(parts.path(0)).isNumber()
              ? Json.parse(value(parts.path(0)).decimalValue().negate().toString())
              : UNKNOWN;
      case "function call" -> call(name, parts.path(0).path("subNodes"));
      case "subquery" -> {
        follow(parts, 0);
        yield UNKNOWN;
      }
      default -> UNKNOWN;
    };
  }

  private JsonNode call(String function, JsonNode arguments) {
    JsonNode first = value(arguments.path(0));
    List<JsonNode> rest = arguments.valueStream().skip(1).map(this::value).toList();
    return switch (function.toUpperCase(Locale.ROOT)) {
      case "NOOPT" -> first;
      case "JSON_PARSE" -> parsed(first);
      case "MERGE" -> merged(first, rest);
      case "UNSET" ->
          first instanceof ObjectNode object
                  && rest.stream().allMatch(name -> name.isTextual() && !name.equals(UNKNOWN))
              ? Json.shallowCopy(object).remove(Json.strings(Json.array(rest)))
              : UNKNOWN;
      default -> UNKNOWN;
    };
  }

  private static JsonNode parsed(JsonNode text) {
    try {
      return text.isTextual() ? Json.of(Json.parseInput(text.asText())) : UNKNOWN;
    } catch (JsonProcessingException e) {
      return UNKNOWN;
    }
  }

  private static JsonNode merged(JsonNode first, List<JsonNode> rest) {
    if (!first.isObject() || !rest.stream().allMatch(JsonNode::isObject)) {
      return UNKNOWN;
    }
    ObjectNode merged = Json.shallowCopy(first);
    rest.forEach(more -> more.forEachEntry(merged::set));
    return merged;
  }

  private JsonNode object(JsonNode elements) {
    ObjectNode object = Json.object();
    for (JsonNode element : elements) {
      if (!element.path("type").asText().equals("object element")) {
        return UNKNOWN;
      }
      object.set(element.path("name").asText(), value(element.at("/subNodes/0")));
    }
    return object;
  }

  private static boolean hasUnknown(JsonNode value) {
    return value.equals(UNKNOWN) || value.valueStream().anyMatch(StatedWrites::hasUnknown);
  }
}
