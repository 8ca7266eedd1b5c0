package io.arangomcp.simulator.aql.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.value.Values;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** The values that tokens stand for. */
final class Literals {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)", Pattern.DOTALL);

  private Literals() {}

  static JsonNode value(Token token) {
    String text = token.getText().toLowerCase(Locale.ROOT);
    return switch (token.getType()) {
      case AqlGrammarLexer.NULL -> Values.NULL;
      case AqlGrammarLexer.TRUE, AqlGrammarLexer.FALSE -> Values.of(text.equals("true"));
      case AqlGrammarLexer.INTEGER -> integer(text);
      case AqlGrammarLexer.DOUBLE -> fraction(text);
      default -> Values.of(text(token));
    };
  }

  /** A name or a string, without its quotes and escapes. */
  static String text(Token token) {
    String text = token.getText();
    if (token.getType() != AqlGrammarLexer.STRING
        && token.getType() != AqlGrammarLexer.QUOTED_NAME) {
      return text;
    }
    return ESCAPE
        .matcher(text.substring(1, text.length() - 1))
        .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group(1))));
  }

  private static String unescape(String code) {
    return switch (code) {
      case "b" -> "\b";
      case "f" -> "\f";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      default ->
          code.length() == 5 ? Character.toString(Integer.parseInt(code.substring(1), 16)) : code;
    };
  }

  private static JsonNode integer(String text) {
    if (text.startsWith("0x") || text.startsWith("0b")) {
      BigInteger value = new BigInteger(text.substring(2), text.startsWith("0x") ? 16 : 2);
      if (value.bitLength() > 32) {
        throw ErrorCode.QUERY_PARSE.error("number literal value too large");
      }
      return Values.of(value.longValue());
    }
    BigInteger value = new BigInteger(text);
    return value.bitLength() < 64 ? Values.of(value.longValue()) : fraction(text);
  }

  private static JsonNode fraction(String text) {
    double value = Double.parseDouble(text);
    if (Double.isInfinite(value)) {
      throw ErrorCode.QUERY_NUMBER_OUT_OF_RANGE.error();
    }
    return Values.of(value);
  }
}
