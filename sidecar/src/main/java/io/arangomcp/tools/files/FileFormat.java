package io.arangomcp.tools.files;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The formats, each with the endings of its files' names. Exports use the first. */
enum FileFormat {
  JSON(".json"),
  JSONL(".jsonl", ".ndjson"),
  CSV(".csv", ".tsv");

  private final String ending;
  private final String otherEnding;

  FileFormat(String ending) {
    this(ending, ending);
  }

  FileFormat(String ending, String otherEnding) {
    this.ending = ending;
    this.otherEnding = otherEnding;
  }

  String ending() {
    return ending;
  }

  static Optional<FileFormat> named(@Nullable String name) {
    return Optional.ofNullable(name).map(given -> valueOf(given.toUpperCase(Locale.ROOT)));
  }

  static Optional<FileFormat> ofFile(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(format -> name.endsWith(format.ending) || name.endsWith(format.otherEnding))
        .findFirst();
  }
}
