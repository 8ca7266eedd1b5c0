package io.arangomcp.operations.foxx;

import io.arangomcp.config.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What foxx-cli would leave out of a folder's bundle, going by its {@code .foxxignore}. */
final class IgnoredFiles {
  private static final String USUAL = ".git/\n.svn/\n.hg/\n*.swp\n.DS_Store";
  private static final Pattern PIECE = Pattern.compile("\\*\\*/?|[*?]|[^*?]+");

  private final List<Pattern> ignored = new ArrayList<>();
  private final List<Pattern> kept = new ArrayList<>();

  IgnoredFiles(Path folder) {
    Path file = folder.resolve(".foxxignore");
    String text = Files.exists(file) ? TextFiles.read(file) : USUAL;
    for (String line : text.lines().map(String::strip).toList()) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        (line.startsWith("!") ? kept : ignored).add(compile(line.replaceFirst("^!", "")));
      }
    }
  }

  private static Pattern compile(String glob) {
    StringBuilder regex = new StringBuilder(glob.startsWith("/") ? "" : "(.*/)?");
    for (Matcher piece = PIECE.matcher(glob.replaceFirst("^/", "")); piece.find(); ) {
      regex.append(
          switch (piece.group()) {
            case "**/" -> "(.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Pattern.quote(piece.group());
          });
    }
    return Pattern.compile(regex + (glob.endsWith("/") ? ".*" : "(/.*)?"));
  }

  /**
   * @param name from the folder, with slashes
   */
  boolean contains(String name) {
    return matches(ignored, name) && !matches(kept, name);
  }

  private static boolean matches(List<Pattern> patterns, String name) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }
}
