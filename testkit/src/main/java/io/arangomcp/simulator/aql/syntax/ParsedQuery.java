package io.arangomcp.simulator.aql.syntax;

import io.arangomcp.simulator.ErrorCode;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Token;

/** A query's syntax tree, with the data sources and bind parameters that its text names. */
public record ParsedQuery(Node root, Set<String> sources, Set<String> parameters) {
  private static final Pattern RESERVED_IN_4 =
      Pattern.compile("(?i)(inner|left|right|outer)_join|match|while|until|scan|fold");

  /** What the parser must know about the server. */
  public interface Dialect {
    int majorVersion();

    boolean isView(String name);

    /** Throws unless a built-in function of this name takes that many arguments. */
    void checkCall(String name, int argumentCount);
  }

  public static ParsedQuery of(String text, Dialect dialect) {
    if (text.isEmpty()) {
      throw ErrorCode.QUERY_EMPTY.error();
    }
    CommonTokenStream tokens =
        new CommonTokenStream(new AqlGrammarLexer(CharStreams.fromString(text)));
    tokens.fill();
    for (Token token : tokens.getTokens()) {
      if (dialect.majorVersion() >= 4 && RESERVED_IN_4.matcher(token.getText()).matches()) {
        ((CommonToken) token).setType(AqlGrammarLexer.INVALID);
      }
    }
    Parsing parsing =
        new Parsing(dialect, new SyntaxErrors(text), new LinkedHashSet<>(), new LinkedHashSet<>());
    AqlGrammarParser parser = new AqlGrammarParser(tokens);
    parser.removeErrorListeners();
    parser.addErrorListener(parsing.errors());
    try {
      Node root = new StatementBuilder(parsing, new Scope(null)).root(parser.root());
      return new ParsedQuery(root, parsing.sources(), parsing.parameters());
    } catch (StackOverflowError _) {
      throw ErrorCode.QUERY_TOO_MUCH_NESTING.error();
    }
  }
}
