package io.arangomcp.simulator.aql.function;

import static java.time.temporal.ChronoUnit.*;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.aql.value.Dates;
import io.arangomcp.simulator.aql.value.Values;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Date functions. */
final class DateFunctions {
  private static final List<ChronoUnit> PARTS =
      List.of(YEARS, MONTHS, DAYS, HOURS, MINUTES, SECONDS, MILLIS);
  private static final List<String> PLACEHOLDERS = List.of("y", "m", "d", "h", "i", "s", "f");

  private DateFunctions() {}

  static void addTo(Functions table) {
    table.add("DATE_NOW", 0, 0, _ -> Values.of(System.currentTimeMillis()));
    table.add("DATE_TIMEZONE", 0, 0, _ -> Values.of("Etc/UTC"));
    table.add(
        "IS_DATESTRING",
        1,
        1,
        call -> Values.of(call.get(0).isTextual() && Dates.parse(call.get(0)).isPresent()));
    table.add("DATE_TIMESTAMP", 1, 7, call -> Values.of(assemble(call).toEpochMilli()));
    table.add("DATE_ISO8601", 1, 7, call -> iso(call, assemble(call)));
    Map.of(
            "YEAR",
            "y",
            "MONTH",
            "m",
            "DAY",
            "d",
            "HOUR",
            "h",
            "MINUTE",
            "i",
            "DAYOFWEEK",
            "w",
            "DAYOFYEAR",
            "x",
            "ISOWEEK",
            "k",
            "QUARTER",
            "q",
            "DAYS_IN_MONTH",
            "a")
        .forEach(
            (name, placeholder) ->
                table.add("DATE_" + name, 1, 2, call -> part(call, placeholder)));
    table.add("DATE_SECOND", 1, 1, call -> part(call, "s"));
    table.add("DATE_MILLISECOND", 1, 1, call -> part(call, "f"));
    table.add(
        "DATE_LEAPYEAR", 1, 2, call -> Values.of(zoned(call, 0, 1).toLocalDate().isLeapYear()));
    table.add(
        "DATE_ISOWEEKYEAR",
        1,
        2,
        call ->
            Values.object()
                .put("week", part(call, "k").asInt())
                .put("year", zoned(call, 0, 1).get(IsoFields.WEEK_BASED_YEAR)));
    table.add(
        "DATE_FORMAT",
        2,
        3,
        call -> Values.of(DateFormats.format(zoned(call, 0, 2), call.string(1))));
    table.add("DATE_ADD", 2, 4, call -> shift(call, 1));
    table.add("DATE_SUBTRACT", 2, 4, call -> shift(call, -1));
    table.add("DATE_DIFF", 3, 6, DateFunctions::difference);
    table.add("DATE_COMPARE", 3, 6, DateFunctions::compare);
    table.add("DATE_TRUNC", 2, 3, DateFunctions::truncate);
    table.add(
        "DATE_ROUND",
        3,
        4,
        call -> {
          ChronoUnit unit = unit(call, 2);
          long step = unit.getDuration().toMillis() * call.integer(1);
          if (step <= 0 || unit.compareTo(DAYS) > 0) {
            throw call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE);
          }
          ZonedDateTime date = zoned(call, 0, 3);
          return iso(call, date.toInstant().minusMillis(Math.floorMod(onClock(date), step)));
        });
    table.add(
        "DATE_UTCTOLOCAL",
        2,
        3,
        call -> Values.of(DateFormats.local(withoutZoneInfo(call, zoned(call, 0, 1)))));
    table.add(
        "DATE_LOCALTOUTC",
        2,
        3,
        call ->
            iso(
                call,
                withoutZoneInfo(
                        call, date(call, 0).atZone(ZoneOffset.UTC).withZoneSameLocal(zone(call, 1)))
                    .toInstant()));
  }

  private static ZonedDateTime withoutZoneInfo(Call call, ZonedDateTime date) {
    if (call.flag(2)) {
      throw SimulatedError.notImplemented("zone information from " + call.name() + "()");
    }
    return date;
  }

  private static Instant date(Call call, int index) {
    return Dates.parse(call.require(index, value -> value.isNumber() || value.isTextual()))
        .orElseThrow(() -> call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE));
  }

  private static ZoneId zone(Call call, int index) {
    try {
      return call.has(index) ? ZoneId.of(call.string(index)) : ZoneOffset.UTC;
    } catch (DateTimeException _) {
      throw ErrorCode.INTERNAL.withMessage(call.text(index) + " not found in timezone database");
    }
  }

  private static ZonedDateTime zoned(Call call, int dateIndex, int zoneIndex) {
    return date(call, dateIndex).atZone(zone(call, zoneIndex));
  }

  /** The milliseconds that the zone's clocks show, as if they were UTC. */
  private static long onClock(ZonedDateTime date) {
    return date.withZoneSameLocal(ZoneOffset.UTC).toInstant().toEpochMilli();
  }

  private static JsonNode part(Call call, String placeholder) {
    return Values.of(Long.parseLong(DateFormats.part(zoned(call, 0, 1), placeholder)));
  }

  private static JsonNode iso(Call call, Instant date) {
    if (!Dates.isInRange(date)) {
      throw call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE);
    }
    return Values.of(DateFormats.iso(date));
  }

  private static Instant assemble(Call call) {
    if (call.size() == 1) {
      return date(call, 0);
    }
    if (IntStream.range(0, call.size()).anyMatch(index -> call.integer(index) < 0)) {
      throw call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE);
    }
    // A day, hour, minute or second past its range carries over.
    return Dates.of(call.integer(0), call.integer(1), 1, 0, 0, 0, Math.min(999, call.integer(6)))
        .orElseThrow(() -> call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE))
        .plus(call.integer(2) - 1L, ChronoUnit.DAYS)
        .plus(call.integer(3), ChronoUnit.HOURS)
        .plus(call.integer(4), ChronoUnit.MINUTES)
        .plusSeconds(call.integer(5));
  }

  private static ChronoUnit unit(Call call, int index) {
    return findUnit(call.string(index))
        .orElseThrow(() -> call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE));
  }

  private static Optional<ChronoUnit> findUnit(String name) {
    return Optional.ofNullable(
        switch (name.toLowerCase(Locale.ROOT)) {
          case "y", "year", "years" -> YEARS;
          case "m", "month", "months" -> MONTHS;
          case "w", "week", "weeks" -> WEEKS;
          case "d", "day", "days" -> DAYS;
          case "h", "hour", "hours" -> HOURS;
          case "i", "minute", "minutes" -> MINUTES;
          case "s", "second", "seconds" -> SECONDS;
          case "f", "millisecond", "milliseconds" -> MILLIS;
          default -> null;
        });
  }

  private static JsonNode shift(Call call, int sign) {
    boolean byDuration = call.get(1).isTextual();
    ZonedDateTime zoned = zoned(call, 0, byDuration ? 2 : 3);
    ZonedDateTime clock = zoned.withZoneSameLocal(ZoneOffset.UTC);
    try {
      ZonedDateTime shifted =
          byDuration
              ? Dates.shift(clock, call.text(1), sign)
                  .orElseThrow(() -> call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE))
              : plus(clock, sign * call.require(1, JsonNode::isNumber).asDouble(), unit(call, 2));
      return iso(call, shifted.withZoneSameLocal(zoned.getZone()).toInstant());
    } catch (DateTimeException | ArithmeticException _) {
      throw call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE);
    }
  }

  private static ZonedDateTime plus(ZonedDateTime date, double amount, ChronoUnit unit) {
    long whole = unit.compareTo(MONTHS) >= 0 ? (long) amount : 0;
    return Dates.plusMonths(date, unit == YEARS ? whole * 12 : whole)
        .plus((long) ((amount - (double) whole) * (double) unit.getDuration().toMillis()), MILLIS);
  }

  private static JsonNode difference(Call call) {
    int firstZone = call.get(3).isBoolean() ? 4 : 3;
    long span =
        onClock(zoned(call, 1, call.has(firstZone + 1) ? firstZone + 1 : firstZone))
            - onClock(zoned(call, 0, firstZone));
    double units = (double) span / (double) unit(call, 2).getDuration().toMillis();
    return Values.of(
        call.get(3).booleanValue()
            ? units
            : Math.signum(units) * Math.floor(Math.abs(units) + 0.5));
  }

  private static JsonNode compare(Call call) {
    boolean hasEnd = findUnit(call.text(3)).isPresent();
    int firstZone = hasEnd ? 4 : 3;
    int from = PARTS.indexOf(unit(call, 2));
    int to = hasEnd ? PARTS.indexOf(unit(call, 3)) : from;
    if (from < 0 || to < from) {
      throw call.reject();
    }
    ZonedDateTime first = zoned(call, 0, firstZone);
    ZonedDateTime second = zoned(call, 1, call.has(firstZone + 1) ? firstZone + 1 : firstZone);
    return Values.of(
        PLACEHOLDERS.subList(from, to + 1).stream()
            .allMatch(
                part -> DateFormats.part(first, part).equals(DateFormats.part(second, part))));
  }

  private static JsonNode truncate(Call call) {
    ZonedDateTime date = zoned(call, 0, 2);
    ChronoUnit unit = unit(call, 1);
    ZonedDateTime start =
        switch (unit) {
          case YEARS -> date.withDayOfYear(1).truncatedTo(DAYS);
          case MONTHS -> date.withDayOfMonth(1).truncatedTo(DAYS);
          case WEEKS -> throw call.reject(ErrorCode.QUERY_INVALID_DATE_VALUE);
          default -> date.truncatedTo(unit);
        };
    return iso(call, start.toInstant());
  }
}
