package io.arangomcp.tools;

import static io.arangomcp.tools.Checks.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ExactJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A caller's {@code {field: value}} filter as an AQL condition: every field must equal its value,
 * and a dotted key is a {@link FieldPath}. Names and values are bound, never written into the text.
 *
 * <pre>{@code
 * DocumentFilter filter = DocumentFilter.of("doc", arguments.filters());
 * Query query = Query.of("FOR doc IN @@collection " + filter.clause() + " RETURN doc", filter.bindVars());
 * }</pre>
 *
 * @param condition the AQL expression; empty for an empty filter
 */
public record DocumentFilter(String condition, ObjectNode bindVars) {
  private static final int MOST_FIELDS = 100;

  /** Compared as values, these would quietly match nothing. */
  private static final Set<String> OPERATORS =
      Set.of(
          "$eq", "$ne", "$gt", "$gte", "$lt", "$lte", "$in", "$nin", "$regex", "$exists", "$and",
          "$or", "$not");

  /** One field of a filter. */
  public record Equality(FieldPath field, JsonNode value) {
    private static Equality of(String field, JsonNode value) {
      refuseOperators(field, value);
      boolean numberForKey = field.equals("_key") && value.isIntegralNumber();
      return new Equality(FieldPath.parse(field), numberForKey ? Json.of(value.asText()) : value);
    }

    private ObjectNode forOperation() {
      return Json.object("path", field.forOperation(), "value", ExactJson.text(value));
    }

    /** As in AQL, 1 equals 1.0. */
    public boolean holdsIn(JsonNode document) {
      JsonNode stored = field.in(document);
      return (value.isNumber() && stored.isNumber())
          ? value.decimalValue().compareTo(stored.decimalValue()) == 0
          : value.equals(stored);
    }
  }

  /**
   * A filter on this AQL variable that may be absent. Filters on different variables can share a
   * query.
   */
  public static DocumentFilter of(String variable, @Nullable ObjectNode filters) {
    ObjectNode bindVars = Json.object();
    List<String> comparisons = new ArrayList<>();
    for (Equality equality : equalities(filters)) {
      String name = variable + "_filter" + comparisons.size();
      bindVars.set(name, equality.value());
      comparisons.add(equality.field().aql(variable, name, bindVars) + " == @" + name);
    }
    return new DocumentFilter(String.join(" AND ", comparisons), bindVars);
  }

  /** The filter as an operation takes it: a {@code path} and a {@code value} for each field. */
  public static List<ObjectNode> forOperation(@Nullable ObjectNode filters) {
    return equalities(filters).stream().map(Equality::forOperation).toList();
  }

  public static List<Equality> equalities(@Nullable ObjectNode filters) {
    if (filters == null) {
      return List.of();
    }
    require(filters.size() <= MOST_FIELDS, "A filter has at most " + MOST_FIELDS + " fields.");
    return filters.propertyStream().map(by -> Equality.of(by.getKey(), by.getValue())).toList();
  }

  /** A filter on {@code doc}, where leaving it empty must not mean every document. */
  public static DocumentFilter required(ObjectNode filters) {
    require(
        !filters.isEmpty(),
        "filters is empty, which would match every document. Nothing was run; give at least one field and its value.");
    return of("doc", filters);
  }

  /**
   * The filter that matches what this example does in AQL's UPSERT, where an inner object asks for
   * its fields and allows others. One with a {@code $} name may be a reference, and stays whole.
   */
  public static ObjectNode ofExample(ObjectNode example) {
    ObjectNode filters = Json.object();
    example.forEachEntry((field, value) -> addLeaves(filters, field, value));
    return filters;
  }

  private static void addLeaves(ObjectNode filters, String field, JsonNode value) {
    refuseOperators(field, value);
    List<String> names = Json.names(value);
    if (!names.isEmpty() && names.stream().noneMatch(name -> name.startsWith("$"))) {
      value.forEachEntry(
          (name, inner) -> addLeaves(filters, field + "." + FieldPath.escaped(name), inner));
    } else if (filters.replace(field, value) != null) {
      throw Failure.ofTool("search_fields gives " + Json.quote(field) + " twice. Nothing was run.");
    }
  }

  /** The FILTER statement, or nothing for an empty filter. */
  public String clause() {
    return bindVars.isEmpty() ? "" : "FILTER " + condition;
  }

  /**
   * The {@code _key} and {@code _rev} of the first matches of a filter on {@code doc}. With the
   * revision, a write fails if its document has changed since.
   */
  public List<ObjectNode> revisions(Database database, CollectionName collection, int most) {
    String text =
        "FOR doc IN @@collection %s LIMIT @limit RETURN {_key: doc._key, _rev: doc._rev}"
            .formatted(clause());
    Query query = Query.of(text, bindVars).bind("@collection", collection).bind("limit", most);
    return Shapes.each(Stored.rows(database, query, most), ObjectNode.class::cast);
  }

  private static void refuseOperators(String field, JsonNode value) {
    for (String name : Stream.concat(Stream.of(field), Json.names(value).stream()).toList()) {
      if (OPERATORS.contains(name)) {
        throw Failure.ofTool(
            "A filter only compares for equality, so %s has no meaning in it. Nothing was run; use AQL for other comparisons."
                .formatted(name));
      }
    }
  }
}
