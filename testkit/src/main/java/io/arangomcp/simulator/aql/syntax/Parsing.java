package io.arangomcp.simulator.aql.syntax;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.value.Values;
import java.util.Set;
import org.antlr.v4.runtime.Token;

/** What the builders of one query share. */
record Parsing(
    ParsedQuery.Dialect dialect, SyntaxErrors errors, Set<String> sources, Set<String> parameters) {
  Node parameter(Token token) {
    String name = token.getText().substring(1);
    parameters.add(name);
    return Node.named(name.startsWith("@") ? NodeType.SOURCE_PARAMETER : NodeType.PARAMETER, name);
  }

  /** A collection, a View or a parameter that stands for one. */
  Node source(Token token) {
    if (token.getText().startsWith("@")) {
      return parameter(token);
    }
    String name = Literals.text(token);
    sources.add(name);
    return Node.named(dialect.isView(name) ? NodeType.VIEW : NodeType.COLLECTION, name);
  }

  /** In WITH and in a list of edge collections, a name is a plain string. */
  Node listedSource(Token token) {
    Node source = source(token);
    return token.getText().startsWith("@") ? source : Node.constant(Values.of(source.name()));
  }

  void requireVersion4(Token token) {
    if (dialect.majorVersion() < 4) {
      throw errors.unexpected(token);
    }
  }

  SimulatedError refuse(Token token, String problem) {
    return errors.at(token, ErrorCode.QUERY_PARSE, problem);
  }
}
