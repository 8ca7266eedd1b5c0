package io.arangomcp.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.MissingCollection;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.tools.DocumentFilter.Equality;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of a filter that no document has. Such a field is usually misspelt, and AQL
 * takes it for null: the filter then matches nothing, or with a null value everything.
 *
 * <p>The search ends at the first document that has the field. It reads a bounded number of them,
 * and a field that it has not met by then may be only rare, so no write is refused for it. The
 * exception is a write's null, which is too dangerous to leave open: that search has only the
 * query's time limit. An empty collection has no unknown fields.
 */
public final class UnknownFields {
  private static final int MOST_READ = 100_000;
  private static final int NAMES_SAMPLED = 1000;

  /**
   * @param suggestion a sentence that offers the nearest name, or empty
   */
  public record Unknown(FieldPath field, boolean certain, String suggestion) {
    String sentence() {
      return (certain ? "No document has" : "None of the first documents has")
          + " the field %s.%s".formatted(Json.quote(field.toString()), suggestion)
          + (field.names().size() > 1
              ? " A dot leads into an object; one that is part of a name needs a backslash before it."
              : "");
    }

    public Failure refusal(String advice) {
      return Failure.ofTool(sentence() + " Nothing was changed; " + advice + ".");
    }
  }

  private UnknownFields() {}

  /** The field that a write compares, if it is certain that no document has it. */
  public static Optional<Unknown> inWrite(
      Database database, CollectionName collection, Equality equality) {
    long most = equality.value().isNull() ? Integer.MAX_VALUE : MOST_READ;
    return MissingCollection.checking(
            database, collection, () -> find(database, List.of(collection), equality.field(), most))
        .filter(Unknown::certain);
  }

  /**
   * Adds a sentence to the {@code notices} of a read for each unknown field. A match proves that
   * every field with a value exists, so a read that found something usually costs no query here.
   *
   * @param collections those whose documents the filter was applied to
   */
  public static ObjectNode noting(
      ObjectNode data,
      Database database,
      Supplier<List<CollectionName>> collections,
      @Nullable ObjectNode filters) {
    boolean matched = data.path("count").asLong() > 0;
    try {
      for (Equality equality : DocumentFilter.equalities(filters)) {
        if (!matched || equality.value().isNull()) {
          find(database, collections.get(), equality.field(), MOST_READ)
              .ifPresent(unknown -> data.withArrayProperty("notices").add(unknown.sentence()));
        }
      }
    } catch (Failure e) {
      // The rows are right without a notice.
      if (e.code() != FailureCode.ARANGO) {
        throw e;
      }
    }
    return data;
  }

  private static Optional<Unknown> find(
      Database database, List<CollectionName> collections, FieldPath field, long most) {
    ObjectNode bindVars = Json.object("name", field.names().getLast());
    String text =
        """
        LET having = (FOR doc IN @@collection LIMIT @most FILTER %s != null OR HAS(%s, @name) LIMIT 1 RETURN 1)
        RETURN LENGTH(having) > 0 ? null : LENGTH(@@collection)\
        """
            .formatted(
                field.aql("doc", "field", bindVars), field.parent().aql("doc", "field", bindVars));
    long share = Math.ceilDiv(most, Math.max(1, collections.size()));
    Query search = Query.of(text, bindVars).bind("most", share);
    long largest = 0;
    for (CollectionName collection : collections) {
      JsonNode size = Stored.rows(database, search.bind("@collection", collection), 1).path(0);
      if (size.isNull()) {
        return Optional.empty();
      }
      largest = Math.max(largest, size.asLong());
    }
    if (largest == 0) {
      return Optional.empty();
    }
    List<String> spellings =
        collections.stream().flatMap(each -> spellings(database, each, field)).toList();
    return Optional.of(
        new Unknown(field, largest <= share, Texts.suggestion(field.toString(), spellings)));
  }

  /** The path with a stored name in place of one of its own, or of its whole end. */
  private static Stream<String> spellings(
      Database database, CollectionName collection, FieldPath field) {
    List<String> names = field.names();
    ObjectNode bindVars = Json.object("@collection", collection, "most", NAMES_SAMPLED);
    List<String> holders =
        IntStream.range(0, names.size())
            .mapToObj(depth -> new FieldPath(names.subList(0, depth)).aql("doc", "field", bindVars))
            .toList();
    String text =
        """
        FOR doc IN @@collection LIMIT @most LET holders = %s
          FOR depth IN 0..LENGTH(holders) - 1 FILTER IS_OBJECT(holders[depth])
            FOR name IN ATTRIBUTES(holders[depth]) RETURN DISTINCT {depth, name}\
        """
            .formatted(holders);
    List<List<String>> spellings = new ArrayList<>();
    for (JsonNode stored : Stored.rows(database, Query.of(text, bindVars), NAMES_SAMPLED)) {
      int depth = stored.path("depth").asInt();
      List<String> spelt = new ArrayList<>(names);
      spelt.set(depth, stored.path("name").asText());
      spellings.addAll(List.of(spelt, spelt.subList(0, depth + 1)));
    }
    spellings.removeIf(names::equals);
    return spellings.stream().map(spelt -> new FieldPath(spelt).toString());
  }
}
