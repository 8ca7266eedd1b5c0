package io.arangomcp.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a {@code .env} file in the dialect of python-dotenv, which existing files were written for.
 * The Java library would cut a password at its first {@code #} and keep single quotes, silently.
 */
final class DotEnvFile {
  private static final Pattern ENTRY =
      Pattern.compile(
          """
      \\h*(?:export\\h+)?(?<name>[\\w.-]+)\\h*=\
      (?:\\h*'(?<single>(?:[^'\\\\]++|\\\\[\\s\\S])*+)'\\h*(?:\\#.*)?\
      |\\h*"(?<double>(?:[^"\\\\]++|\\\\[\\s\\S])*+)"\\h*(?:\\#.*)?\
      |(?!\\h*['"])(?<bare>.*))(?:\\n|\\z)""",
          Pattern.UNIX_LINES);
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}:]+)(?::-([^}]*))?}");
  private static final Pattern ESCAPE = Pattern.compile("\\\\[\\\\'\"nrt]");
  private static final Pattern FIRST_WORD =
      Pattern.compile("\\h*(?:(?i:export|set)\\h+|\\$env:)?(\\w+)");

  private DotEnvFile() {}

  /** The file's variables. It may be another program's too, so only our own lines must parse. */
  static Map<String, String> read(
      Path file, Map<String, String> environment, Set<String> ourNames) {
    String text = TextFiles.read(file).replaceAll("\\r\\n?", "\n");
    Map<String, String> values = new LinkedHashMap<>();
    Matcher entry = ENTRY.matcher(text);
    int position = 0;
    while (position < text.length()) {
      if (entry.region(position, text.length()).lookingAt()) {
        values.put(entry.group("name"), expand(value(entry), values, environment));
        position = entry.end();
        continue;
      }
      Matcher word = FIRST_WORD.matcher(text).region(position, text.length());
      if (word.lookingAt() && ourNames.contains(word.group(1).toUpperCase(Locale.ROOT))) {
        long line = text.substring(0, position).chars().filter(c -> c == '\n').count() + 1;
        throw new SettingsException(
            "%s, line %d: write %s=value, and close any quote that you open."
                .formatted(file, line, word.group(1)));
      }
      int lineEnd = text.indexOf('\n', position);
      position = lineEnd < 0 ? text.length() : lineEnd + 1;
    }
    return values;
  }

  private static String value(Matcher entry) {
    if (entry.group("single") != null) {
      return entry.group("single").replaceAll("\\\\([\\\\'])", "$1");
    }
    if (entry.group("double") != null) {
      return ESCAPE
          .matcher(entry.group("double"))
          .replaceAll(escape -> Matcher.quoteReplacement(escape.group().translateEscapes()));
    }
    return entry.group("bare").replaceFirst("\\h#.*", "").replaceAll("^\\h+|\\h+$", "");
  }

  private static String expand(
      String value, Map<String, String> earlier, Map<String, String> environment) {
    return REFERENCE
        .matcher(value)
        .replaceAll(
            reference -> {
              String fallback =
                  environment.getOrDefault(
                      reference.group(1), requireNonNullElse(reference.group(2), ""));
              return Matcher.quoteReplacement(earlier.getOrDefault(reference.group(1), fallback));
            });
  }
}
