package io.arangomcp.simulator.aql.syntax;

import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import java.util.Locale;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Words syntax errors as ArangoDB does, less the ", expecting ..." that it sometimes adds. */
final class SyntaxErrors extends BaseErrorListener {
  private static final int EXCERPT_LENGTH = 32;

  private final String text;

  SyntaxErrors(String text) {
    this.text = text;
  }

  @Override
  public void syntaxError(
      Recognizer<?, ?> parser,
      Object offender,
      int line,
      int column,
      String message,
      @Nullable RecognitionException cause) {
    Token token = (Token) offender;
    if (token.getType() == Token.EOF && token.getTokenIndex() > 0) {
      Token last = ((Parser) parser).getTokenStream().get(token.getTokenIndex() - 1);
      throw at(last, ErrorCode.QUERY_PARSE, "syntax error, unexpected end of query string");
    }
    throw unexpected(token);
  }

  SimulatedError unexpected(Token token) {
    return at(token, ErrorCode.QUERY_PARSE, "syntax error, unexpected " + describe(token));
  }

  SimulatedError at(Token token, ErrorCode code, String problem) {
    String rest = text.substring(text.offsetByCodePoints(0, token.getStartIndex()));
    boolean cut = rest.codePointCount(0, rest.length()) > EXCERPT_LENGTH;
    String excerpt =
        cut ? rest.substring(0, rest.offsetByCodePoints(0, EXCERPT_LENGTH)) + "..." : rest;
    return code.withMessage(
        "%s near '%s' at position %d:%d"
            .formatted(problem, excerpt, token.getLine(), token.getCharPositionInLine() + 1));
  }

  private static String describe(Token token) {
    String word = token.getText().toUpperCase(Locale.ROOT);
    return switch (token.getType()) {
      case Token.EOF -> "end of query string";
      case AqlGrammarLexer.IDENTIFIER, AqlGrammarLexer.QUOTED_NAME -> "identifier";
      case AqlGrammarLexer.STRING -> "quoted string";
      case AqlGrammarLexer.INTEGER -> "integer number";
      case AqlGrammarLexer.DOUBLE -> "number";
      case AqlGrammarLexer.PARAMETER -> "bind parameter";
      case AqlGrammarLexer.SOURCE_PARAMETER -> "bind data source parameter";
      case AqlGrammarLexer.AT_LEAST -> "at least modifier";
      case AqlGrammarLexer.AND -> "and operator";
      case AqlGrammarLexer.OR -> "or operator";
      case AqlGrammarLexer.INVALID -> describeInvalid(word);
      default -> describeFixed(word);
    };
  }

  private static String describeInvalid(String word) {
    return switch (word) {
      case "\"", "'" -> "unterminated string literal";
      case "`", "´" -> "unterminated identifier";
      default -> word.length() > 1 ? word + " keyword" : "invalid token";
    };
  }

  private static String describeFixed(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return switch (word) {
      case "FOR", "LET", "FILTER", "RETURN", "COLLECT", "SORT", "LIMIT", "WINDOW" ->
          word + " declaration";
      case "REMOVE", "INSERT", "UPDATE", "REPLACE", "UPSERT" -> word + " command";
      case "SEARCH", "PRUNE", "OPTIONS", "KEEP", "COUNT", "TO" -> "identifier";
      case "OUTBOUND", "INBOUND", "ANY", "ALL", "NONE" -> lower + " modifier";
      case "DISTINCT" -> "DISTINCT modifier";
      case "NULL", "TRUE", "FALSE" -> lower;
      case "LIKE", "==", "!=", "<", ">", "<=", ">=", "+", "-", "*", "/", "%" -> lower + " operator";
      case "NOT", "!" -> "not operator";
      case "=~" -> "~= operator";
      case "!~" -> "~! operator";
      case "=" -> "assignment";
      case "." -> "'.'";
      case "..." -> "..";
      default -> Character.isLetter(word.charAt(0)) ? word + " keyword" : word;
    };
  }
}
