package io.arangomcp.operations.check;

import static io.arangomcp.operations.check.KnownValue.Simple.AQL;
import static io.arangomcp.operations.check.KnownValue.Simple.DATABASE;

import com.oracle.js.parser.ir.BaseNode;
import com.oracle.js.parser.ir.CallNode;
import com.oracle.js.parser.ir.Expression;
import com.oracle.js.parser.ir.Node;
import com.oracle.js.parser.ir.ObjectNode;
import com.oracle.js.parser.ir.PropertyNode;
import com.oracle.js.parser.ir.TemplateLiteralNode.TaggedTemplateLiteralNode;
import io.arangomcp.access.aql.Query;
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

  private final KnownValues knownValues;
  private final List<CallNode> calls = new ArrayList<>();
  private final boolean buildsFragments;

  LiteralQueries(SyntaxIndex syntax, KnownValues knownValues) {
    this.knownValues = knownValues;
    Set<KnownValue> run = new HashSet<>();
    for (Node node : syntax.nodes) {
      if (node instanceof CallNode call
          && knownValues.calls(call, DATABASE, "_query")
          && !call.getArgs().isEmpty()) {
        calls.add(call);
        run.add(knownValues.of(call.getArgs().getFirst()));
      }
    }
    buildsFragments =
        syntax.nodes.stream()
            .anyMatch(node -> node instanceof CallNode call && isFragment(call, run));
  }

  private boolean isFragment(CallNode call, Set<KnownValue> run) {
    return knownValues.of(call) instanceof KnownValue.AqlTemplate template
        ? !run.contains(template)
        : call.getFunction() instanceof BaseNode helper && knownValues.of(helper.getBase()) == AQL;
  }

  List<Found> all() {
    return calls.stream()
        .flatMap(
            call -> of(call.getArgs()).map(query -> new Found(call.getStart(), query)).stream())
        .toList();
  }

  private Optional<Query> of(List<Expression> arguments) {
    Expression first = arguments.getFirst();
    return switch (knownValues.of(first)) {
      case KnownValue.Text(String text) ->
          Optional.of(bound(text, arguments.stream().skip(1).findFirst()));
      case KnownValue.AqlTemplate(CallNode template) -> ofTemplate(template.getArgs());
      default ->
          knownValues
              .property(first, "query")
              .flatMap(knownValues::text)
              .map(text -> bound(text, knownValues.property(first, "bindVars")));
    };
  }

  private Query bound(String text, Optional<Expression> bindVars) {
    Query query = Query.of(text);
    if (bindVars.isPresent()
        && knownValues.of(bindVars.get()) instanceof KnownValue.Written(ObjectNode values)) {
      for (PropertyNode property : values.getElements()) {
        String name = knownValues.name(property);
        if (name != null
            && property.getValue() != null
            && knownValues.of(property.getValue()) instanceof KnownValue.Text(String value)) {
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
      String piece = pieces.get(i) == null ? "" : knownValues.text(pieces.get(i)).orElse("");
      text.append(piece);
      if (i + 1 == pieces.size()) {
        break;
      }
      KnownValue value = knownValues.of(arguments.get(i + 1));
      if (value instanceof KnownValue.AqlTemplate
          || (buildsFragments && value == KnownValue.Simple.UNKNOWN)) {
        return Optional.empty();
      }
      boolean isCollection =
          value instanceof KnownValue.Collection
              || (value == KnownValue.Simple.UNKNOWN
                  && BEFORE_COLLECTION.matcher(piece.stripTrailing()).find());
      String name = (isCollection ? "@value" : "value") + i;
      text.append('@').append(name);
      if (value instanceof KnownValue.Collection(String collection) && collection != null) {
        values.bindVars().put(name, collection);
      }
    }
    return Optional.of(Query.of(text.toString(), values.bindVars()));
  }
}
