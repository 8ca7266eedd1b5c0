package io.arangomcp.operations.check;

import com.oracle.js.parser.ir.BaseNode;
import com.oracle.js.parser.ir.BinaryNode;
import com.oracle.js.parser.ir.Expression;
import com.oracle.js.parser.ir.FunctionNode;
import com.oracle.js.parser.ir.IdentNode;
import com.oracle.js.parser.ir.LiteralNode;
import com.oracle.js.parser.ir.ObjectNode;
import com.oracle.js.parser.ir.ReturnNode;
import com.oracle.js.parser.ir.Statement;
import io.arangomcp.access.Locks;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a named transaction's module exports. */
record ModuleExports(Outline outline, Meanings meanings) {
  private static final String SHAPE =
      "Write: module.exports = { collections(params) { ... }, run(db, params) { ... } };";

  void require(Findings findings) {
    for (String name : List.of("collections", "run")) {
      Optional<FunctionNode> function = function(name);
      if (function.isEmpty()) {
        findings.add(0, Rule.EXPORTS, "The module exports no function " + name + ".", SHAPE);
      } else if (function.get().isGenerator()) {
        findings.add(
            function.get().getStart(),
            Rule.SYNCHRONOUS,
            "Calling a generator does not run it.",
            SHAPE);
      }
    }
  }

  Optional<FunctionNode> function(String name) {
    Optional<Expression> exported = Optional.empty();
    for (Expression target : outline.targets()) {
      if (target instanceof BaseNode access
          && outline.parent(target) instanceof BinaryNode assignment) {
        if (isExports(access)) {
          exported = meanings.property(assignment.getRhs(), name);
        } else if (isExports(access.getBase()) && name.equals(meanings.name(access))) {
          exported = Optional.of(assignment.getRhs());
        }
      }
    }
    return exported.map(
        value ->
            meanings.of(value) instanceof Meaning.Written(FunctionNode function) ? function : null);
  }

  private boolean isExports(Expression expression) {
    return expression instanceof BaseNode access
        ? isGlobal(access.getBase(), "module") && "exports".equals(meanings.name(access))
        : isGlobal(expression, "exports");
  }

  private boolean isGlobal(Expression expression, String name) {
    return expression instanceof IdentNode identifier
        && identifier.getName().equals(name)
        && outline.symbol(identifier) == null;
  }

  /** The declared collections, if {@code collections} does nothing but return constant names. */
  Optional<Declared> constantCollections() {
    List<Statement> statements =
        function("collections")
            .map(function -> function.getBody().getStatements())
            .orElse(List.of());
    if (!(statements.size() == 1
        && statements.getFirst() instanceof ReturnNode returned
        && returned.getExpression() != null
        && meanings.of(returned.getExpression()) instanceof Meaning.Written(ObjectNode object)
        && object.getElements().stream().allMatch(property -> meanings.name(property) != null))) {
      return Optional.empty();
    }
    Set<String> written = new LinkedHashSet<>();
    for (String mode : List.of("write", "exclusive")) {
      for (Expression name :
          meanings.property(object, mode).map(this::elements).orElse(List.of())) {
        if (name == null || !(meanings.of(name) instanceof Meaning.Text(String collection))) {
          return Optional.empty();
        }
        written.add(collection);
      }
    }
    return Optional.of(new Declared(new Locks(Set.of(), written, Set.of()), true));
  }

  private List<Expression> elements(Expression names) {
    return meanings.of(names) instanceof Meaning.Written(LiteralNode<?> array)
        ? array.getElementExpressions()
        : List.of(names);
  }
}
