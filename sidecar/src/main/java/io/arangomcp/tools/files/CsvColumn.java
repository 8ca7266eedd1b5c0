package io.arangomcp.tools.files;

import static io.arangomcp.access.schema.SchemaRule.SYSTEM_ATTRIBUTES;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import java.util.Optional;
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
      return switch (value.getNodeType()) {
        case STRING -> TEXT;
        case NUMBER -> NUMBER;
        case BOOLEAN -> BOOLEAN;
        default -> JSON;
      };
    }
  }

  private static final Pattern LEADING_ZERO = Pattern.compile("0\\d+");

  /** How the cells read in one style of number. */
  private static final class Tally {
    final CsvNumbers.Style style;
    long plain;
    long grouped;

    /** Without one, groups may be an address like 192.168.100.200, or a telephone's number. */
    boolean hasGroupedFraction;

    /** Whether some cell is a number in this style alone. */
    boolean hasEvidence;

    Tally(CsvNumbers.Style style) {
      this.style = style;
    }

    /** Tells whether it is a plain number. */
    boolean add(String text) {
      if (style.isPlain(text)) {
        plain++;
        return true;
      }
      if (style.isGrouped(text)) {
        grouped++;
        hasGroupedFraction |= style.hasFraction(text);
      }
      return false;
    }
  }

  final String name;
  private long values;
  private long booleans;
  private long containers;
  private long numberLike;
  private long unquoted;

  /** Numbers and booleans that are in quotes though they need none. */
  private long quotedScalars;

  private boolean hasLeadingZero;
  private final Tally withPoint = new Tally(CsvNumbers.Style.POINT);
  private final Tally withComma = new Tally(CsvNumbers.Style.COMMA);

  /** The first cell of its kind, as a message cites it. */
  private @Nullable String readsBothWays;

  private @Nullable String irregular;

  private Type type = Type.TEXT;
  private CsvNumbers.Style style = CsvNumbers.Style.POINT;

  CsvColumn(String name) {
    this.name = name;
  }

  Type type() {
    return type;
  }

  boolean takesBlankText() {
    return type == Type.TEXT && !name.isEmpty() && !SYSTEM_ATTRIBUTES.contains(name);
  }

  /** Takes note of a cell that is not blank. */
  void observe(long line, CsvRecords.Cell cell) {
    String text = cell.text().strip();
    values++;
    unquoted += cell.quoted() ? 0 : 1;
    if (container(text) != null) {
      containers++;
    } else if (truth(text) != null) {
      booleans++;
      quotedScalars += cell.quoted() ? 1 : 0;
    } else {
      observeNumber(line, text, cell.quoted());
    }
  }

  private void observeNumber(long line, String text, boolean quoted) {
    boolean readsWithPoint = withPoint.style.reads(text);
    boolean readsWithComma = withComma.style.reads(text);
    boolean plainWithPoint = readsWithPoint && withPoint.add(text);
    boolean plainWithComma = readsWithComma && withComma.add(text);
    quotedScalars += quoted && plainWithPoint ? 1 : 0;
    numberLike += readsWithPoint || readsWithComma || CsvNumbers.looksLikeAmount(text) ? 1 : 0;
    hasLeadingZero |= readsWithPoint && LEADING_ZERO.matcher(text).matches();
    if (readsWithPoint != readsWithComma) {
      (readsWithPoint ? withPoint : withComma).hasEvidence = true;
    } else if (readsWithPoint
        && readsBothWays == null
        && (text.contains(".") || text.contains(","))) {
      readsBothWays = cite(line, text);
    }
    if (irregular == null && !plainWithPoint && !plainWithComma) {
      irregular = cite(line, text);
    }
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
    if (declared == null && (values == 0 || SYSTEM_ATTRIBUTES.contains(name))) {
      return Optional.empty();
    }
    boolean styleIsGiven = options.numbers() != null;
    boolean markedAsText =
        quotesMarkText && (quotedScalars > 0 || (unquoted == 0 && !styleIsGiven));
    boolean commaIsEvident = withComma.hasEvidence && !withPoint.hasEvidence;
    style =
        requireNonNullElse(options.numbers(), commaIsEvident ? withComma.style : withPoint.style);
    Tally tally = style == withPoint.style ? withPoint : withComma;
    // Between commas, "1,5" is as likely a list, and 1.234 is as programs write it.
    boolean mayHaveComma = delimiter != ',' || styleIsGiven;
    boolean allPlain = withPoint.plain == values || (mayHaveComma && withComma.plain == values);
    boolean wantsNumber = declared == null ? allPlain && !markedAsText : declared == Type.NUMBER;
    boolean undecided =
        !styleIsGiven && readsBothWays != null && withPoint.hasEvidence == withComma.hasEvidence;
    if (wantsNumber && undecided && (delimiter != ',' || withPoint.plain < values)) {
      throw file.refusal(
          "is ambiguous in column %s: %s, where the sign could start a fraction or group thousands. Give decimal_separator, or the type text in column_types"
              .formatted(Json.quote(name), readsBothWays));
    }
    boolean allNumbers =
        tally.plain + tally.grouped == values
            && (tally.hasGroupedFraction || styleIsGiven || (tally.grouped == 0 && allPlain));
    if (declared != null) {
      type = declared;
    } else if (allNumbers && !markedAsText) {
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

  private Optional<String> whyText(boolean markedAsText) {
    long typed = Math.max(numberLike, Math.max(booleans, containers));
    boolean meantAsText = markedAsText && unquoted == 0 && quotedScalars > 0;
    if (typed * 2 < values || hasLeadingZero || meantAsText) {
      return Optional.empty();
    }
    String why = requireNonNullElse(irregular, "its cells are quoted, or not all written alike");
    return Optional.of(
        "Column %s is stored as text, since %s. column_types can give it another type."
            .formatted(Json.quote(name), why));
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
    JsonNode value = Json.parseInputOrMissing(text);
    return value.isMissingNode() ? null : value;
  }
}
