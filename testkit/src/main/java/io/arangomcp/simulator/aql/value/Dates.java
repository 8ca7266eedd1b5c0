package io.arangomcp.simulator.aql.value;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** AQL's dates: milliseconds since 1970, or ISO 8601 text whose later parts may be left out. */
public final class Dates {
  private static final Pattern DATE =
      Pattern.compile(
          "\\s*\\+?(\\d{1,4})(?:-(\\d\\d?)(?:-(\\d\\d?))?)?(?:[T ](\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d+))?)?)?(?:Z|([+-])(\\d\\d?):(\\d\\d))?\\s*");
  private static final Pattern DURATION =
      Pattern.compile(
          "(P(?:\\d+Y)?(?:\\d+M)?(?:\\d+W)?(?:\\d+D)?)(T(?:\\d+H)?(?:\\d+M)?(?:\\d+(?:\\.\\d{1,3})?S)?)?");

  private Dates() {}

  public static Optional<Instant> parse(JsonNode value) {
    if (value.isNumber()) {
      return Optional.of(Instant.ofEpochMilli(value.asLong())).filter(Dates::isInRange);
    }
    Matcher date = DATE.matcher(value.asText());
    if (!date.matches()) {
      return Optional.empty();
    }
    int millisecond =
        Integer.parseInt((requireNonNullElse(date.group(7), "") + "000").substring(0, 3));
    long offset =
        (part(date, 9, 0) * 60L + part(date, 10, 0)) * ("-".equals(date.group(8)) ? -1 : 1);
    return of(
            part(date, 1, 0),
            part(date, 2, 1),
            part(date, 3, 1),
            part(date, 4, 0),
            part(date, 5, 0),
            part(date, 6, 0),
            millisecond)
        .map(local -> local.minus(Duration.ofMinutes(offset)));
  }

  /** A day past the end of its month, up to the 31st, rolls over into the next. */
  public static Optional<Instant> of(
      int year, int month, int day, int hour, int minute, int second, int millisecond) {
    try {
      LocalDateTime first =
          LocalDateTime.of(year, month, 1, hour, minute, second, millisecond * 1_000_000);
      return Optional.of(first.plusDays(day - 1L).toInstant(ZoneOffset.UTC))
          .filter(date -> day >= 1 && day <= 31 && isInRange(date));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  public static boolean isInRange(Instant date) {
    return date.toEpochMilli() >= -62_167_219_200_000L
        && date.toEpochMilli() <= 253_402_300_799_999L;
  }

  /** Moves a date by an ISO 8601 duration, forwards if the sign is 1 and backwards if it is -1. */
  public static Optional<ZonedDateTime> shift(ZonedDateTime date, String duration, int sign) {
    Matcher parts = DURATION.matcher(duration);
    if (!parts.matches() || duration.endsWith("T")) {
      return Optional.empty();
    }
    Period period =
        parts.group(1).length() == 1
            ? Period.ZERO
            : Period.parse(parts.group(1)).multipliedBy(sign);
    Duration time =
        parts.group(2) == null
            ? Duration.ZERO
            : Duration.parse("P" + parts.group(2)).multipliedBy(sign);
    return Optional.of(
        plusMonths(date, period.toTotalMonths())
            .plus(period.withYears(0).withMonths(0))
            .plus(time));
  }

  /** Unlike Java, ArangoDB lets 31 January plus a month roll over into March. */
  public static ZonedDateTime plusMonths(ZonedDateTime date, long months) {
    return date.withDayOfMonth(1).plusMonths(months).plusDays(date.getDayOfMonth() - 1L);
  }

  private static int part(Matcher date, int group, int fallback) {
    return date.group(group) == null ? fallback : Integer.parseInt(date.group(group));
  }
}
