package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.tools.FieldPath;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Refuses the spellings from other databases that ArangoDB would store as odd new fields. */
public final class Patches {
  private static final Pattern OPERATOR =
      Pattern.compile(
          "\\$(set|unset|setOnInsert|inc|mul|min|max|rename|currentDate|bit|push|pull|pullAll|pop|addToSet)");

  private Patches() {}

  /**
   * The fields to merge, under their stored names. A dot in a top-level name would be a path in a
   * filter, so here too it is part of the name only after a backslash.
   */
  public static ObjectNode checked(String argument, ObjectNode given) {
    ObjectNode patch = Json.object();
    for (Map.Entry<String, JsonNode> field : withoutOperators(argument, given).properties()) {
      String name = field.getKey();
      FieldPath path = name.contains(".") ? FieldPath.parse(name) : new FieldPath(List.of(name));
      if (path.names().size() > 1) {
        String nested = Texts.abbreviate(Json.text(path.set(Json.object(), field.getValue())), 200);
        String dotted = FieldPath.escaped(String.join(".", path.names()));
        throw Keys.refusal(
            argument,
            "has %s, which could mean two things. Write %s for the nested field, or %s for a name with a dot in it"
                .formatted(Json.quote(name), nested, Json.quote(dotted)));
      }
      path.set(patch, field.getValue());
    }
    return patch;
  }

  /** For a whole new document too, which an operator would take the place of. */
  public static ObjectNode withoutOperators(String argument, ObjectNode given) {
    for (JsonNode level : Stream.concat(Stream.of(given), given.valueStream()).toList()) {
      for (Map.Entry<String, JsonNode> field : level.properties()) {
        if (OPERATOR.matcher(field.getKey()).matches()) {
          throw Keys.refusal(
              argument,
              "has %s, which ArangoDB would store as a field. Give the new values themselves, as in {\"age\": 31}; update-document takes remove_fields, and AQL computes a value from the old one"
                  .formatted(field.getKey()));
        }
      }
    }
    return given;
  }
}
