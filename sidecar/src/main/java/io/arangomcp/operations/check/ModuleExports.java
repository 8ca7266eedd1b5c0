package io.arangomcp.operations.check;

import com.oracle.js.parser.ir.BaseNode;
import com.oracle.js.parser.ir.BinaryNode;
import com.oracle.js.parser.ir.Block;
import com.oracle.js.parser.ir.Expression;
import com.oracle.js.parser.ir.FunctionNode;
import com.oracle.js.parser.ir.LiteralNode;
import com.oracle.js.parser.ir.ObjectNode;
import com.oracle.js.parser.ir.ReturnNode;
import com.oracle.js.parser.ir.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a named transaction's module exports. */
record ModuleExports(SyntaxIndex syntax, KnownValues knownValues) {
  private static final String SHAPE =
      "Write: module.exports = { collections(params) { ... }, run(db, params) { ... } };";

  void require(Findings findings) {
    for (String name : List.of("collections", "run")) {
      Optional<FunctionNode> function = function(name);
      if (function.isEmpty()) {
        findings.add(0, Rule.EXPORTS, "The module exports no function " + name + ".", SHAPE);
      } else if (function.get().isGenerator()) {
        findings.add(function.get().getStart(), Rule.SYNCHRONOUS, ScriptCheck.GENERATOR, SHAPE);
      }
    }
  }

  Optional<FunctionNode> function(String name) {
    Optional<Expression> exported = Optional.empty();
    for (Expression target : syntax.targets) {
      if (target instanceof BaseNode access
          && syntax.parent(target) instanceof BinaryNode assignment) {
        if (isExports(access)) {
          exported = knownValues.property(assignment.getRhs(), name);
        } else if (isExports(access.getBase()) && name.equals(knownValues.name(access))) {
          exported = Optional.of(assignment.getRhs());
        }
      }
    }
    KnownValue value = exported.map(knownValues::of).orElse(KnownValue.Simple.UNKNOWN);
    return Optional.ofNullable(
        value instanceof KnownValue.Written(FunctionNode found) ? found : null);
  }

  private boolean isExports(Expression expression) {
    return expression instanceof BaseNode access
        ? syntax.isGlobal(access.getBase(), "module") && "exports".equals(knownValues.name(access))
        : syntax.isGlobal(expression, "exports");
  }

  /** The declared collections, if {@code collections} does nothing but return constant names. */
  Optional<DeclaredCollections> constantCollections() {
    Optional<Block> body = function("collections").map(FunctionNode::getBody);
    List<Statement> statements = body.map(Block::getStatements).orElse(List.of());
    if (!(statements.size() == 1
        && statements.getFirst() instanceof ReturnNode returned
        && returned.getExpression() != null
        && knownValues.of(returned.getExpression()) instanceof KnownValue.Written(ObjectNode object)
        && object.getElements().stream()
            .allMatch(property -> knownValues.name(property) != null))) {
      return Optional.empty();
    }
    Set<String> written = new LinkedHashSet<>();
    for (String mode : List.of("write", "exclusive")) {
      for (Expression name :
          knownValues.property(object, mode).map(this::elements).orElse(List.of())) {
        if (name == null || !(knownValues.of(name) instanceof KnownValue.Text(String collection))) {
          return Optional.empty();
        }
        written.add(collection);
      }
    }
    return Optional.of(new DeclaredCollections(Set.of(), written, true));
  }

  private List<Expression> elements(Expression names) {
    return knownValues.of(names) instanceof KnownValue.Written(LiteralNode<?> array)
        ? array.getElementExpressions()
        : List.of(names);
  }
}
