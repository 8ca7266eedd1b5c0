package io.arangomcp.gate.approval;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * JSON as Python writes it with sorted keys, no spaces and ASCII only, which is what confirmation
 * tokens sign.
 */
public final class CanonicalJson {
  private static final Comparator<String> BY_CODE_POINT =
      Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare);

  private CanonicalJson() {}

  public static String of(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT ->
          value
              .propertyStream()
              .sorted(Map.Entry.comparingByKey(BY_CODE_POINT))
              .map(field -> string(field.getKey()) + ":" + of(field.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
      case ARRAY ->
          value.valueStream().map(CanonicalJson::of).collect(Collectors.joining(",", "[", "]"));
      case STRING -> string(value.asText());
      case NUMBER -> value.isIntegralNumber() ? value.asText() : decimal(value.asDouble());
      case BOOLEAN, NULL -> value.asText();
      case BINARY, MISSING, POJO ->
          throw new IllegalArgumentException("Not JSON: " + value.getNodeType());
    };
  }

  private static String string(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(unit);
      if (escape >= 0) {
        quoted.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (unit < 0x20 || unit > 0x7E) {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(unit));
      } else {
        quoted.append(unit);
      }
    }
    return quoted.append('"').toString();
  }

  private static String decimal(double number) {
    if (number == 0 || !Double.isFinite(number)) {
      return Double.toString(number);
    }
    BigDecimal shortest = new BigDecimal(Double.toString(number)).stripTrailingZeros();
    // Java always gives two digits, even where one reads back as the same number.
    BigDecimal oneDigit = shortest.round(new MathContext(1));
    shortest = oneDigit.doubleValue() == number ? oneDigit : shortest;
    int exponent = shortest.precision() - shortest.scale() - 1;
    if (exponent >= -4 && exponent < 16) {
      return shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
    }
    return shortest.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }
}
