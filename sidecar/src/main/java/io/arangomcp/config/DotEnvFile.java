package io.arangomcp.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The variables of a {@code .env} file, and the lines that would lose a setting. It is read in the
 * dialect of python-dotenv, which existing files were written for. The Java library would cut a
 * password at its first {@code #} and keep single quotes, silently.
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
  private static final Pattern NOTHING = Pattern.compile("\\h*(#.*)?", Pattern.UNIX_LINES);
  private static final Pattern WORD = Pattern.compile("\\w[\\w.-]*");
  private static final Pattern SWALLOWED =
      Pattern.compile("(?:^|[\\s;,])((?:MCP|ARANGO)_\\w+)\\h*=");

  /** What is wrong with a line, and the name of ours that it is about, or else NAME. */
  record Fault(String name, String message) {}

  final Map<String, String> values = new LinkedHashMap<>();
  final List<Fault> faults = new ArrayList<>();
  private final Path file;
  private final Map<String, String> environment;
  private int line = 1;

  DotEnvFile(Path file, String content, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
    String text = content.replaceAll("\\r\\n?", "\n") + "\n";
    Matcher entry = ENTRY.matcher(text);
    for (int start = 0, end; start < text.length(); start = end) {
      if (entry.region(start, text.length()).lookingAt()) {
        end = entry.end();
        add(entry.group("name"), value(entry));
      } else {
        end = text.indexOf('\n', start) + 1;
        pass(text.substring(start, end - 1));
      }
      line += (int) text.substring(start, end).lines().count();
    }
  }

  private void add(String name, String value) {
    Matcher swallowed = SWALLOWED.matcher(value);
    if (swallowed.find() && SettingNames.meantBy(swallowed.group(1)).isPresent()) {
      String advice = "Give it a line of its own, and close any quote that you open.";
      fault(swallowed.group(1), "%s is inside the value of " + name + ". " + advice);
    }
    Matcher references = REFERENCE.matcher(value);
    values.put(name, references.replaceAll(found -> Matcher.quoteReplacement(expand(name, found))));
  }

  /** A message never quotes the line, which may hold a password. */
  private void pass(String text) {
    if (!NOTHING.matcher(text).matches()) {
      Stream<String> words = WORD.matcher(text).results().map(MatchResult::group);
      fault(
          words.flatMap(word -> SettingNames.meantBy(word).stream()).findFirst().orElse("NAME"),
          "write %s=value, with nothing before the name, not even an invisible character, and close any quote that you open. A comment starts with #.");
    }
  }

  private String expand(String name, MatchResult reference) {
    String other = reference.group(1);
    String value = values.getOrDefault(other, environment.getOrDefault(other, reference.group(2)));
    if (value == null && name.matches("(?i)(MCP|ARANGO)_.*")) {
      String advice =
          "%s uses a ${VARIABLE} that is not set. Set it, or write ${VARIABLE:-default}.";
      SettingNames.meantBy(name).ifPresent(ours -> fault(ours, advice));
    }
    return requireNonNullElse(value, "");
  }

  private void fault(String name, String advice) {
    faults.add(new Fault(name, file + ", line " + line + ": " + advice.formatted(name)));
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
}
