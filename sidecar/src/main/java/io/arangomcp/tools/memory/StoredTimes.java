package io.arangomcp.tools.memory;

import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The store compares times as text, so each is kept as {@code YYYY-MM-DDTHH:MM:SSZ}. */
final class StoredTimes {
  private static final DateTimeFormatter GIVEN =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX][X]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private StoredTimes() {}

  static String now(Clock clock) {
    return stored(clock.instant());
  }

  /** An ISO date or time; without an offset it is UTC. */
  static String parse(String argument, String text) {
    try {
      Instant time = GIVEN.parse(text.strip().replaceFirst(" ", "T"), Instant::from);
      if (stored(time).matches("[0-9]{4}-.*")) {
        return stored(time);
      }
    } catch (DateTimeParseException _) {
      // Refused below.
    }
    throw Failure.ofTool(
        "%s must be an ISO time such as 2026-03-01T09:30:00Z, not %s."
            .formatted(argument, Json.quote(text)));
  }

  static String parseOrNow(String argument, @Nullable String text, Clock clock) {
    return text == null ? now(clock) : parse(argument, text);
  }

  /** As a key has it: {@code YYYYMMDD_HHMMSS}. */
  static String stamp(Clock clock) {
    return DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss", Locale.ROOT)
        .format(clock.instant().atOffset(ZoneOffset.UTC));
  }

  private static String stored(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
