package io.arangomcp.simulator.aql.syntax;

import static io.arangomcp.simulator.aql.syntax.NodeType.*;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.syntax.AqlGrammarParser.*;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/** Builds INSERT, REMOVE, UPDATE, REPLACE and UPSERT into the scope of their query. */
final class ModificationBuilder {
  private final Parsing parsing;
  private final Scope scope;
  private final ExpressionBuilder expressions;

  ModificationBuilder(Parsing parsing, Scope scope, ExpressionBuilder expressions) {
    this.parsing = parsing;
    this.scope = scope;
    this.expressions = expressions;
  }

  void add(ModificationContext modification) {
    switch (modification) {
      case InsertOrRemoveContext write -> {
        Node subject = expressions.build(write.expression());
        boolean inserts = write.INSERT() != null;
        scope.add(
            inserts ? INSERT : REMOVE,
            expressions.options(write.destination().settings()),
            target(write.destination()),
            subject,
            scope.redeclare(inserts ? "$NEW" : "$OLD"));
        if (inserts
            && scope
                .statements()
                .getLast()
                .child(0)
                .contains(option -> option.name().startsWith("overwrite"))) {
          Node insert = scope.statements().removeLast();
          scope
              .statements()
              .add(
                  insert.withChildren(
                      Stream.concat(insert.children().stream(), Stream.of(scope.redeclare("$OLD")))
                          .toList()));
        }
      }
      case UpdateOrReplaceContext write -> {
        List<Node> parts = write.expression().stream().map(expressions::build).toList();
        scope.add(
            write.UPDATE() == null ? REPLACE : UPDATE,
            expressions.options(write.destination().settings()),
            target(write.destination()),
            parts.getLast(),
            parts.size() == 2 ? parts.getFirst() : Node.NOTHING,
            scope.redeclare("$OLD"),
            scope.redeclare("$NEW"));
      }
      default -> upsert((UpsertContext) modification);
    }
  }

  /** An UPSERT becomes a subquery that looks for OLD, followed by the write itself. */
  private void upsert(UpsertContext upsert) {
    Node collection = target(upsert.destination());
    Node candidate = scope.temporary("");
    Node document = Node.reference(candidate.variable());
    Node condition =
        upsert.condition != null
            ? expressions.build(upsert.condition, candidate.variable())
            : Node.of(
                EXAMPLE,
                document,
                upsert.object() == null
                    ? parsing.parameter(upsert.PARAMETER().getSymbol())
                    : expressions.visit(upsert.object()));
    Node found =
        scope.hoist(
            Node.of(
                SUBQUERY,
                Node.of(FOR, candidate, collection, Node.NOTHING),
                Node.of(FILTER, condition),
                Node.of(LIMIT, Node.constant(0), Node.constant(1)),
                Node.of(RETURN, document)));
    Node old = scope.redeclare("$OLD");
    scope.add(LET, old, Node.of(INDEXED, found, Node.constant(0)));
    Node inserted = expressions.build(upsert.inserted);
    Node changed = expressions.build(upsert.changed);
    scope
        .statements()
        .add(
            Node.named(
                UPSERT,
                upsert.UPDATE() == null ? "REPLACE" : "UPDATE",
                expressions.options(upsert.destination().settings()),
                collection,
                Node.reference(old.variable()),
                inserted,
                changed,
                scope.redeclare("$NEW")));
  }

  private Node target(DestinationContext destination) {
    Token name =
        destination.source() == null
            ? destination.STRING().getSymbol()
            : destination.source().getStart();
    if (name.getType() == AqlGrammarLexer.PARAMETER) {
      throw parsing
          .errors()
          .at(
              name,
              ErrorCode.QUERY_BIND_PARAMETER_TYPE,
              ErrorCode.QUERY_BIND_PARAMETER_TYPE.message(name.getText().substring(1)));
    }
    return parsing.source(name);
  }
}
