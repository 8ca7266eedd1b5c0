package io.arangomcp.tools.template;

import static java.util.Objects.requireNonNull;

import io.arangomcp.common.Failure;
import io.arangomcp.config.JsonFiles;
import io.arangomcp.config.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder of template files, each read again when it has changed.
 *
 * <p>A file that turns bad keeps its category and loses its templates. So neither an outdated query
 * nor another source's template of the same id ever runs in their place.
 */
final class TemplateFolder {
  static final String EXTENSION = ".json";

  /** One file, with its templates or else what is wrong with it. */
  record Entry(Path file, String category, List<Template> templates, @Nullable String problem) {}

  private record Seen(String stamp, Entry entry) {}

  final Path path;
  private final Template.Source source;
  private final Map<Path, Seen> seen = new HashMap<>();

  TemplateFolder(Path path, Template.Source source) {
    this.path = path;
    this.source = source;
  }

  /**
   * @throws Failure if the folder cannot be listed
   */
  synchronized List<Entry> entries() {
    List<Path> files = files();
    seen.keySet().retainAll(files);
    Map<String, Path> owners = new HashMap<>();
    List<Entry> entries = new ArrayList<>();
    for (Path file : files) {
      Entry entry = current(file);
      Path owner = owners.putIfAbsent(entry.category(), file);
      String clash =
          "%s has the category %s, as %s does. Keep a category in one file."
              .formatted(file, entry.category(), owner);
      entries.add(owner == null ? entry : broken(file, entry.category(), clash));
    }
    return entries;
  }

  /** Hidden files, such as editors and mounted volumes leave, are passed over. */
  private List<Path> files() {
    if (source == Template.Source.SAVED && !Files.isDirectory(path)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\" + EXTENSION))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw Failure.ofTool("A folder of templates cannot be read: " + e);
    }
  }

  private Entry current(Path file) {
    String stamp = stamp(file);
    Seen before = seen.get(file);
    if (before != null && before.stamp().equals(stamp) && before.entry().problem() == null) {
      return before.entry();
    }
    String name = file.getFileName().toString();
    String stem = name.substring(0, name.length() - EXTENSION.length());
    Entry entry = read(file, before == null ? stem : before.entry().category());
    seen.put(file, new Seen(stamp, entry));
    return entry;
  }

  private static String stamp(Path file) {
    try {
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      return facts.fileKey() + " " + facts.lastModifiedTime() + " " + facts.size();
    } catch (IOException e) {
      return "unreadable";
    }
  }

  private Entry read(Path file, String presumedCategory) {
    try {
      TemplateFile parsed = TemplateFile.parse(JsonFiles.object(file), source);
      return new Entry(file, parsed.category(), parsed.templates(), null);
    } catch (SettingsException e) {
      return broken(file, presumedCategory, requireNonNull(e.getMessage()));
    } catch (Failure e) {
      return broken(file, presumedCategory, file + ": " + e.getMessage());
    }
  }

  /** Callers read the problem too, and have no use for the server's paths. */
  private Entry broken(Path file, String category, String problem) {
    String prefix = path + path.getFileSystem().getSeparator();
    return new Entry(file, category, List.of(), problem.replace(prefix, ""));
  }
}
