package io.arangomcp.config;

import static java.util.function.Predicate.not;

import io.arangomcp.common.Texts;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a setting's text into its value. A refusal's message completes "NAME must be ...". */
final class Parsers {
  private Parsers() {}

  static String text(String text) {
    return text;
  }

  static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "1", "yes", "on", "t", "y" -> true;
      case "false", "0", "no", "off", "f", "n" -> false;
      default -> throw new IllegalArgumentException("true or false");
    };
  }

  static Function<String, Integer> integer(int minimum, int maximum) {
    return text -> {
      long number = text.matches("-?[0-9]{1,10}") ? Long.parseLong(text) : Long.MIN_VALUE;
      if (number >= minimum && number <= maximum) {
        return (int) number;
      }
      throw new IllegalArgumentException("a whole number from " + minimum + " to " + maximum);
    };
  }

  static Duration seconds(String text) {
    if (!text.matches("-?([0-9]{1,9}(\\.[0-9]*)?|\\.[0-9]+)")) {
      throw new IllegalArgumentException("a number of seconds, such as 30 or 0.5");
    }
    return Duration.ofMillis(Math.round(Double.parseDouble(text) * 1000));
  }

  static Function<String, Duration> seconds(int minimum, int maximum) {
    return text -> {
      Duration time = seconds(text);
      if (time.compareTo(Duration.ofSeconds(minimum)) < 0
          || time.compareTo(Duration.ofSeconds(maximum)) > 0) {
        throw new IllegalArgumentException("from " + minimum + " to " + maximum + " seconds");
      }
      return time;
    };
  }

  static List<String> list(String text) {
    return Stream.of(text.split(",", -1)).map(String::strip).filter(not(String::isEmpty)).toList();
  }

  /** A constant by its name, in any case, with hyphens or underscores. */
  static <E extends Enum<E>> Function<String, E> choice(Class<E> type) {
    return text -> {
      List<String> names = new ArrayList<>();
      for (E constant : type.getEnumConstants()) {
        if (constant.name().equalsIgnoreCase(text.replace('-', '_'))) {
          return constant;
        }
        names.add(Texts.lowerCase(constant).replace('_', '-'));
      }
      throw new IllegalArgumentException("one of " + String.join(", ", names));
    };
  }

  static URI url(String text) {
    try {
      URI url = new URI(text);
      if (text.matches("https?://[^@#]+") && url.getHost() != null && url.getPort() <= 65535) {
        return url;
      }
    } catch (URISyntaxException _) {
      // Refused below, in words that do not repeat the value.
    }
    throw new IllegalArgumentException(
        "an http or https URL, with no password, no # and no underscore in its host name");
  }

  static Path file(String text) {
    Path path = Path.of(text);
    if (!Files.isRegularFile(path)) {
      throw new IllegalArgumentException("the path of a file that exists");
    }
    return path;
  }
}
