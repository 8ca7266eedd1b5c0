package io.arangomcp.operations.check;

import static io.arangomcp.operations.check.Meaning.Simple.AQL;
import static io.arangomcp.operations.check.Meaning.Simple.DATABASE;

import com.oracle.js.parser.ir.BaseNode;
import com.oracle.js.parser.ir.CallNode;
import com.oracle.js.parser.ir.Expression;
import com.oracle.js.parser.ir.ObjectNode;
import com.oracle.js.parser.ir.PropertyNode;
import com.oracle.js.parser.ir.TemplateLiteralNode.TaggedTemplateLiteralNode;
import io.arangomcp.access.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the queries whose text is settled before the script runs. */
final class LiteralQueries {
  /**
   * @param query has those of its bind variables that are constant text or collections
   */
  record Found(int position, Query query) {}

  /** Where a collection may be the only thing that parses, and always does. */
  private static final Pattern BEFORE_COLLECTION = Pattern.compile("(?i)\\bIN(TO)?$");

  private final Meanings meanings;
  private final List<CallNode> calls;
  private final boolean buildsFragments;

  LiteralQueries(Outline outline, Meanings meanings) {
    this.meanings = meanings;
    List<CallNode> all =
        outline.nodes().stream()
            .filter(CallNode.class::isInstance)
            .map(CallNode.class::cast)
            .toList();
    calls =
        all.stream()
            .filter(call -> meanings.calls(call, DATABASE, "_query") && !call.getArgs().isEmpty())
            .toList();
    Set<Meaning> run = new HashSet<>();
    calls.forEach(call -> run.add(meanings.of(call.getArgs().getFirst())));
    buildsFragments =
        all.stream()
            .anyMatch(
                call ->
                    meanings.of(call) instanceof Meaning.AqlTemplate template
                        ? !run.contains(template)
                        : call.getFunction() instanceof BaseNode helper
                            && meanings.of(helper.getBase()) == AQL);
  }

  List<Found> all() {
    List<Found> found = new ArrayList<>();
    calls.forEach(
        call ->
            of(call.getArgs()).ifPresent(query -> found.add(new Found(call.getStart(), query))));
    return found;
  }

  private Optional<Query> of(List<Expression> arguments) {
    Expression first = arguments.getFirst();
    return switch (meanings.of(first)) {
      case Meaning.Text(String text) ->
          Optional.of(bound(text, arguments.stream().skip(1).findFirst()));
      case Meaning.AqlTemplate(CallNode template) -> ofTemplate(template.getArgs());
      default ->
          meanings
              .property(first, "query")
              .flatMap(meanings::text)
              .map(text -> bound(text, meanings.property(first, "bindVars")));
    };
  }

  private Query bound(String text, Optional<Expression> bindVars) {
    Query query = Query.of(text);
    if (bindVars.isPresent()
        && meanings.of(bindVars.get()) instanceof Meaning.Written(ObjectNode values)) {
      for (PropertyNode property : values.getElements()) {
        String name = meanings.name(property);
        if (name != null
            && property.getValue() != null
            && meanings.of(property.getValue()) instanceof Meaning.Text(String value)) {
          query.bindVars().put(name, value);
        }
      }
    }
    return query;
  }

  private Optional<Query> ofTemplate(List<Expression> arguments) {
    List<Expression> pieces = ((TaggedTemplateLiteralNode) arguments.getFirst()).getCookedStrings();
    StringBuilder text = new StringBuilder();
    Query values = Query.of("");
    for (int i = 0; i < pieces.size(); i++) {
      String piece = pieces.get(i) == null ? "" : meanings.text(pieces.get(i)).orElse("");
      text.append(piece);
      if (i + 1 == pieces.size()) {
        break;
      }
      Meaning value = meanings.of(arguments.get(i + 1));
      if (value instanceof Meaning.AqlTemplate
          || (buildsFragments && value == Meaning.Simple.UNKNOWN)) {
        return Optional.empty();
      }
      boolean isCollection =
          value instanceof Meaning.Collection
              || (value == Meaning.Simple.UNKNOWN
                  && BEFORE_COLLECTION.matcher(piece.stripTrailing()).find());
      String name = (isCollection ? "@value" : "value") + i;
      text.append('@').append(name);
      if (value instanceof Meaning.Collection(String collection) && collection != null) {
        values.bindVars().put(name, collection);
      }
    }
    return Optional.of(Query.of(text.toString(), values.bindVars()));
  }
}
