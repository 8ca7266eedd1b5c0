package io.arangomcp.tools.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One column, which sees all its cells before any is converted.
 *
 * <p>It gets a type other than text only if every cell has that type and loses nothing by it. So
 * one {@code 007} or {@code N/A} keeps the whole column as text, and a value's type never depends
 * on its row.
 */
final class CsvColumn {
  enum Type {
    TEXT,
    NUMBER,
    BOOLEAN,
    JSON;

    static Type of(JsonNode value) {
      if (value.isTextual()) {
        return TEXT;
      }
      if (value.isNumber()) {
        return NUMBER;
      }
      return value.isBoolean() ? BOOLEAN : JSON;
    }
  }

  private static final Set<String> ALWAYS_TEXT = Set.of("_key", "_id", "_rev", "_from", "_to");
  private static final Pattern LEADING_ZERO = Pattern.compile("0\\d+");

  private final String name;
  private long values;
  private long booleans;
  private long containers;
  private long numberLike;
  private long plainWithPoint;
  private long plainWithComma;
  private long quotedScalars;
  private boolean hasLeadingZero;

  /** The styles for which some cell speaks, by being a number in that one alone. */
  private final Set<CsvNumbers.Style> evidence = EnumSet.noneOf(CsvNumbers.Style.class);

  /** The first cell of its kind, as a message cites it. */
  private @Nullable String readsBothWays;

  private @Nullable String irregular;

  private Type type = Type.TEXT;
  private CsvNumbers.Style style = CsvNumbers.Style.POINT;

  CsvColumn(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  Type type() {
    return type;
  }

  boolean takesBlankText() {
    return type == Type.TEXT && !name.isEmpty() && !ALWAYS_TEXT.contains(name);
  }

  /** Takes note of a cell that is not blank. */
  void observe(long line, CsvRecords.Cell cell) {
    String text = cell.text().strip();
    if (container(text) != null) {
      containers++;
    } else if (truth(text) != null) {
      booleans++;
      quotedScalars += cell.quoted() ? 1 : 0;
    } else if (observeNumber(line, text)) {
      quotedScalars += cell.quoted() && !text.contains(",") ? 1 : 0;
    } else if (irregular == null) {
      irregular = cite(line, text);
    }
    values++;
  }

  /** Tells whether it is a plain number in some style. */
  private boolean observeNumber(long line, String text) {
    boolean withPoint = CsvNumbers.Style.POINT.reads(text);
    boolean withComma = CsvNumbers.Style.COMMA.reads(text);
    if (!withPoint && !withComma) {
      return false;
    }
    numberLike++;
    hasLeadingZero |= LEADING_ZERO.matcher(text).matches();
    if (withPoint != withComma) {
      evidence.add(withPoint ? CsvNumbers.Style.POINT : CsvNumbers.Style.COMMA);
    } else if (readsBothWays == null && (text.contains(".") || text.contains(","))) {
      readsBothWays = cite(line, text);
    }
    boolean plainPoint = withPoint && CsvNumbers.Style.POINT.isPlain(text);
    boolean plainComma = withComma && CsvNumbers.Style.COMMA.isPlain(text);
    plainWithPoint += plainPoint ? 1 : 0;
    plainWithComma += plainComma ? 1 : 0;
    return plainPoint || plainComma;
  }

  private static String cite(long line, String text) {
    return "line " + line + " has " + Json.quote(text);
  }

  /**
   * Chooses the type, and gives a warning if that may not be what the caller expects.
   *
   * @param quotesMarkText false for a file that quotes every cell
   */
  Optional<String> settle(
      SourceFile file, CsvOptions options, char delimiter, boolean quotesMarkText) {
    Type declared = options.types().get(name);
    if (declared == null && (values == 0 || ALWAYS_TEXT.contains(name))) {
      return Optional.empty();
    }
    boolean markedAsText = quotesMarkText && quotedScalars > 0;
    style = requireNonNullElse(options.numbers(), likelyStyle());
    // Between commas, "1,5" is as likely a list.
    boolean mayHaveComma = delimiter != ',' || options.numbers() != null;
    boolean allPlain = plainWithPoint == values || (mayHaveComma && plainWithComma == values);
    boolean wantsNumber = declared == null ? allPlain && !markedAsText : declared == Type.NUMBER;
    boolean undecided = options.numbers() == null && evidence.size() != 1 && readsBothWays != null;
    if (wantsNumber && undecided && (delimiter != ',' || plainWithPoint < values)) {
      throw file.refusal(
          "is ambiguous in column %s: %s, where the sign could start a fraction or group thousands. Give decimal_separator, or the type text in column_types"
              .formatted(Json.quote(name), readsBothWays));
    }
    if (declared != null) {
      type = declared;
    } else if (wantsNumber
        && values == (style == CsvNumbers.Style.POINT ? plainWithPoint : plainWithComma)) {
      type = Type.NUMBER;
    } else if (booleans == values && !markedAsText) {
      type = Type.BOOLEAN;
    } else if (containers == values) {
      type = Type.JSON;
    } else {
      return whyText(markedAsText);
    }
    return Optional.empty();
  }

  private CsvNumbers.Style likelyStyle() {
    return evidence.size() == 1 ? evidence.iterator().next() : CsvNumbers.Style.POINT;
  }

  private Optional<String> whyText(boolean markedAsText) {
    long typed = Math.max(numberLike, Math.max(booleans, containers));
    boolean meantAsText = markedAsText && quotedScalars >= Math.max(booleans, plainWithPoint);
    if (typed * 2 < values || hasLeadingZero || meantAsText) {
      return Optional.empty();
    }
    return Optional.of(
        "Column %s is stored as text, since %s. column_types can give it another type."
            .formatted(
                Json.quote(name),
                requireNonNullElse(
                    irregular,
                    "its cells are not all written alike, with a decimal point and without quotes")));
  }

  /** The value of a cell that is not blank; null if it does not have the column's type. */
  @Nullable JsonNode convert(String text) {
    return switch (type) {
      case TEXT -> Json.of(text);
      case NUMBER -> style.parse(text.strip());
      case BOOLEAN -> truth(text.strip());
      case JSON -> json(text);
    };
  }

  private static @Nullable JsonNode truth(String text) {
    boolean isTrue = text.equalsIgnoreCase("true");
    return isTrue || text.equalsIgnoreCase("false") ? Json.of(isTrue) : null;
  }

  /** The object or array that the text spells, if it does. */
  static @Nullable JsonNode container(String text) {
    String bare = text.strip();
    boolean enclosed =
        (bare.startsWith("{") && bare.endsWith("}"))
            || (bare.startsWith("[") && bare.endsWith("]"));
    return enclosed ? json(bare) : null;
  }

  private static @Nullable JsonNode json(String text) {
    try {
      return Json.parseInput(text);
    } catch (JsonProcessingException e) {
      return null;
    }
  }
}
