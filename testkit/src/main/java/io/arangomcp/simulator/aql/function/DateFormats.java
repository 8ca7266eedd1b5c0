package io.arangomcp.simulator.aql.function;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.regex.Pattern;

/** Dates as text: ISO 8601, and the placeholders of DATE_FORMAT(). */
final class DateFormats {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "%(yyyyyy|yyyy|yy|m{1,4}|wwww|www|dd|hh|ii|ss|fff|xxx|kk|[tzwydhisfxklqa&%])?");
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ENGLISH);

  private DateFormats() {}

  static String iso(Instant date) {
    return local(date.atZone(ZoneOffset.UTC));
  }

  /** The time on the zone's clocks, with a Z only if that is UTC. */
  static String local(ZonedDateTime date) {
    return LOCAL.format(date) + (date.getOffset().getTotalSeconds() == 0 ? "Z" : "");
  }

  static String format(ZonedDateTime date, String template) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(match -> part(date, requireNonNullElse(match.group(1), "&")));
  }

  static String part(ZonedDateTime date, String placeholder) {
    return switch (placeholder) {
      case "&" -> "";
      case "%" -> "%";
      case "t" -> Long.toString(date.toInstant().toEpochMilli());
      case "z" -> local(date);
      case "w" -> Integer.toString(date.getDayOfWeek().getValue() % 7);
      case "yyyyyy" -> "%+07d".formatted(date.getYear());
      case "f" -> Integer.toString(date.getNano() / 1_000_000);
      case "k" -> Integer.toString(date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
      case "kk" -> "%02d".formatted(date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
      case "l" -> date.toLocalDate().isLeapYear() ? "1" : "0";
      case "a" -> Integer.toString(date.toLocalDate().lengthOfMonth());
      default -> {
        char letter = "uMEdHmsSDQ".charAt("ymwdhisfxq".indexOf(placeholder.charAt(0)));
        yield DateTimeFormatter.ofPattern(
                String.valueOf(letter).repeat(placeholder.length()), Locale.ENGLISH)
            .format(date);
      }
    };
  }
}
