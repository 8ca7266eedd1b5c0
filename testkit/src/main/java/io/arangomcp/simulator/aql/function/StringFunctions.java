package io.arangomcp.simulator.aql.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.value.Values;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Cutting, joining and searching strings. Positions count code points. */
final class StringFunctions {
  private static final String BLANKS = "\r\n\t ";

  private StringFunctions() {}

  static void addTo(Functions table) {
    table.add("CONCAT", 1, Functions.MANY, call -> join("", call.spread(0)));
    table.add("CONCAT_SEPARATOR", 2, Functions.MANY, call -> join(call.text(0), call.spread(1)));
    table.add("CHAR_LENGTH", 1, 1, call -> Values.of(length(call.text(0))));
    table.add("LOWER", 1, 1, call -> Values.of(call.text(0).toLowerCase(Locale.ROOT)));
    table.add("UPPER", 1, 1, call -> Values.of(call.text(0).toUpperCase(Locale.ROOT)));
    table.add(
        "SUBSTRING",
        2,
        3,
        call -> {
          int offset =
              call.integer(1) < 0
                  ? Math.max(0, length(call.text(0)) + call.integer(1))
                  : call.integer(1);
          return Values.of(
              cut(call.text(0), offset, call.has(2) ? call.integer(2) : Integer.MAX_VALUE));
        });
    table.add("SUBSTRING_BYTES", 2, 5, StringFunctions::cutBytes);
    table.add("LEFT", 2, 2, call -> Values.of(cut(call.text(0), 0, call.integer(1))));
    table.add(
        "RIGHT",
        2,
        2,
        call ->
            Values.of(
                cut(
                    call.text(0),
                    Math.max(0, length(call.text(0)) - call.integer(1)),
                    call.integer(1))));
    table.add(
        "TRIM",
        1,
        2,
        call -> {
          int side = call.get(1).isNumber() ? call.integer(1) : 0;
          return trim(
              call.text(0), call.get(1).isTextual() ? call.text(1) : BLANKS, side != 2, side != 1);
        });
    table.add(
        "LTRIM",
        1,
        2,
        call -> trim(call.text(0), call.has(1) ? call.text(1) : BLANKS, true, false));
    table.add(
        "RTRIM",
        1,
        2,
        call -> trim(call.text(0), call.has(1) ? call.text(1) : BLANKS, false, true));
    table.add(
        "CONTAINS",
        2,
        3,
        call -> {
          int position = position(call.text(0), call.text(0).indexOf(call.text(1)), 0);
          return call.flag(2) ? Values.of(position) : Values.of(position >= 0);
        });
    table.add("FIND_FIRST", 2, 4, call -> find(call, String::indexOf));
    table.add("FIND_LAST", 2, 4, call -> find(call, String::lastIndexOf));
    table.add(
        "STARTS_WITH",
        2,
        3,
        call -> {
          List<JsonNode> prefixes = call.get(1).isArray() ? call.list(1) : List.of(call.get(1));
          String text = call.string(0);
          return Values.of(
              prefixes.stream().filter(prefix -> text.startsWith(prefix.asText())).count()
                  >= call.integer(2, 1));
        });
    table.add(
        "REPEAT",
        2,
        3,
        call -> {
          if (call.integer(1) < 0) {
            throw call.reject();
          }
          if ((double) (call.text(0).length() + call.text(2).length()) * call.integer(1)
              > 16 << 20) {
            throw call.reject(ErrorCode.RESOURCE_LIMIT);
          }
          return Values.of(
              String.join(call.text(2), Collections.nCopies(call.integer(1), call.text(0))));
        });
    table.add("PARTITION", 2, 3, StringFunctions::partition);
    table.add("SOUNDEX", 1, 1, call -> Values.of(soundex(call.text(0))));
  }

  private static JsonNode join(String separator, List<JsonNode> parts) {
    return Values.of(
        parts.stream()
            .filter(part -> !part.isNull())
            .map(Values::text)
            .collect(Collectors.joining(separator)));
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  private static String cut(String text, int offset, long count) {
    int[] kept = text.codePoints().skip(offset).limit(Math.max(0, count)).toArray();
    return new String(kept, 0, kept.length);
  }

  private static int position(String text, int index, int skipped) {
    return index < 0 ? -1 : skipped + text.codePointCount(0, index);
  }

  private static JsonNode find(Call call, BiFunction<String, String, Integer> search) {
    int start = call.integer(2);
    if (start < 0) {
      return Values.of(-1);
    }
    String part = cut(call.text(0), start, call.integer(3, Integer.MAX_VALUE) + 1L - start);
    return Values.of(position(part, search.apply(part, call.text(1)), start));
  }

  private static JsonNode trim(String text, String unwanted, boolean left, boolean right) {
    int[] points = text.codePoints().toArray();
    int start = 0;
    int end = points.length;
    while (left && start < end && unwanted.indexOf(points[start]) >= 0) {
      start++;
    }
    while (right && start < end && unwanted.indexOf(points[end - 1]) >= 0) {
      end--;
    }
    return Values.of(new String(points, start, end - start));
  }

  private static JsonNode cutBytes(Call call) {
    byte[] bytes = call.string(0).getBytes(UTF_8);
    int start =
        Math.clamp(
            call.integer(1) < 0 ? bytes.length + call.integer(1) : call.integer(1),
            0,
            bytes.length);
    int end = Math.clamp((long) start + call.integer(2, bytes.length), start, bytes.length);
    if (IntStream.of(start, end)
        .anyMatch(edge -> edge < bytes.length && (bytes[edge] & 0xC0) == 0x80)) {
      throw call.reject(ErrorCode.BAD_PARAMETER);
    }
    int before = length(new String(bytes, 0, start, UTF_8));
    int first = Math.max(0, before - call.integer(3));
    long count =
        (long) before
            - first
            + length(new String(bytes, start, end - start, UTF_8))
            + call.integer(4, call.integer(3));
    return Values.of(cut(call.text(0), first, count));
  }

  private static JsonNode partition(Call call) {
    String text = call.text(0);
    String separator = call.text(1);
    int occurrence = call.integer(2, 1);
    if (separator.isEmpty() || occurrence == 0) {
      throw call.reject();
    }
    List<Integer> starts =
        Pattern.compile(Pattern.quote(separator))
            .matcher(text)
            .results()
            .map(match -> match.start())
            .toList();
    if (Math.abs(occurrence) > starts.size()) {
      return Values.strings(occurrence > 0 ? List.of(text, "", "") : List.of("", "", text));
    }
    int start = starts.get(occurrence > 0 ? occurrence - 1 : starts.size() + occurrence);
    return Values.strings(
        List.of(text.substring(0, start), separator, text.substring(start + separator.length())));
  }

  private static String soundex(String text) {
    String letters = text.toUpperCase(Locale.ROOT).replaceAll("[^A-Z]", "");
    StringBuilder code = new StringBuilder();
    char previous = '0';
    for (int i = 0; i < letters.length(); i++) {
      char digit = "01230120022455012623010202".charAt(letters.charAt(i) - 'A');
      if (i == 0) {
        code.append(letters.charAt(0));
      } else if (digit != '0' && digit != previous) {
        code.append(digit);
      }
      previous = digit;
    }
    return letters.isEmpty() ? "" : code.append("000").substring(0, 4);
  }
}
