package io.arangomcp.simulator.aql.function;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.value.Values;
import io.arangomcp.simulator.search.TextSimilarity;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Wildcards, regular expressions, splitting and substitution. */
final class PatternFunctions {
  private static final int ANY_CASE = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;

  private PatternFunctions() {}

  static void addTo(Functions table) {
    table.add(
        "LIKE",
        2,
        3,
        call ->
            Values.of(
                TextSimilarity.wildcard(call.text(1), call.flag(2) ? ANY_CASE : 0)
                    .matcher(call.text(0))
                    .matches()));
    table.add("REGEX_TEST", 2, 3, call -> Values.of(regex(call, 2).matcher(call.text(0)).find()));
    table.add(
        "REGEX_MATCHES",
        2,
        3,
        call -> {
          Matcher match = regex(call, 2).matcher(call.text(0));
          if (!match.find()) {
            return Values.NULL;
          }
          return Values.strings(
              IntStream.rangeClosed(0, match.groupCount())
                  .mapToObj(group -> requireNonNullElse(match.group(group), ""))
                  .toList());
        });
    table.add(
        "REGEX_REPLACE",
        3,
        4,
        call -> {
          try {
            return Values.of(regex(call, 3).matcher(call.text(0)).replaceAll(call.text(2)));
          } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw call.reject(ErrorCode.QUERY_INVALID_REGEX);
          }
        });
    table.add(
        "REGEX_SPLIT", 2, 4, call -> split(call.text(0), regex(call, 2), call.integer(3, -1)));
    table.add(
        "SPLIT",
        1,
        3,
        call ->
            call.has(1)
                ? split(call.text(0), anyOf(texts(call.get(1))), call.integer(2, -1))
                : Values.strings(List.of(call.text(0))));
    table.add("SUBSTITUTE", 2, 4, PatternFunctions::substitute);
  }

  private static Pattern regex(Call call, int caseArgument) {
    try {
      return Pattern.compile(
          call.text(1), Pattern.UNICODE_CHARACTER_CLASS | (call.flag(caseArgument) ? ANY_CASE : 0));
    } catch (PatternSyntaxException _) {
      throw call.reject(ErrorCode.QUERY_INVALID_REGEX);
    }
  }

  private static List<String> texts(JsonNode value) {
    return value.isArray()
        ? value.valueStream().map(Values::text).toList()
        : List.of(Values.text(value));
  }

  private static Pattern anyOf(Collection<String> texts) {
    return Pattern.compile(texts.stream().map(Pattern::quote).collect(Collectors.joining("|")));
  }

  private static JsonNode split(String text, Pattern separator, int limit) {
    ArrayNode parts = Values.array();
    Matcher match = separator.matcher(text);
    int start = 0;
    boolean endsWithSeparator = false;
    while (match.find()) {
      if (match.end() > match.start()
          || (match.start() > start
              && !Character.isLowSurrogate((text + " ").charAt(match.start())))) {
        parts.add(text.substring(start, match.start()));
        for (int group = 1; group <= match.groupCount(); group++) {
          parts.add(requireNonNullElse(match.group(group), ""));
        }
        start = match.end();
        endsWithSeparator = match.end() > match.start();
      }
    }
    if (start < text.length() || endsWithSeparator || parts.isEmpty()) {
      parts.add(text.substring(start));
    }
    return limit < 0 ? parts : Values.array(parts.valueStream().limit(limit));
  }

  private static JsonNode substitute(Call call) {
    Map<String, String> replacements = new LinkedHashMap<>();
    boolean mapped = call.get(1).isObject();
    if (mapped) {
      call.get(1)
          .forEachEntry(
              (search, replacement) -> replacements.put(search, Values.text(replacement)));
    } else {
      List<String> searches = texts(call.get(1));
      for (int i = 0; i < searches.size(); i++) {
        replacements.putIfAbsent(
            searches.get(i),
            Values.text(call.get(2).isArray() ? call.get(2).path(i) : call.get(2)));
      }
    }
    replacements.remove("");
    if (replacements.isEmpty()) {
      return Values.of(call.text(0));
    }
    int limit = call.integer(mapped ? 2 : 3, -1);
    Matcher match = anyOf(replacements.keySet()).matcher(call.text(0));
    StringBuilder result = new StringBuilder();
    for (int done = 0; done != limit && match.find(); done++) {
      match.appendReplacement(
          result, Matcher.quoteReplacement(replacements.getOrDefault(match.group(), "")));
    }
    return Values.of(match.appendTail(result).toString());
  }
}
