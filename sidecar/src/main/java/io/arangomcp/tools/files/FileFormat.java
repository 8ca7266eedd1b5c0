package io.arangomcp.tools.files;

import io.arangomcp.common.Texts;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The formats. Each is named for the ending of the files that an export makes. */
enum FileFormat {
  JSON,
  JSONL,
  CSV;

  private static final Map<String, FileFormat> BY_ENDING =
      Map.of(".json", JSON, ".jsonl", JSONL, ".ndjson", JSONL, ".csv", CSV, ".tsv", CSV);

  String ending() {
    return "." + Texts.lowerCase(this);
  }

  static Optional<FileFormat> named(@Nullable String name) {
    return Optional.ofNullable(name).map(given -> valueOf(given.toUpperCase(Locale.ROOT)));
  }

  static Optional<FileFormat> ofFile(String path) {
    String ending = path.substring(Math.max(0, path.lastIndexOf('.')));
    return Optional.ofNullable(BY_ENDING.get(ending.toLowerCase(Locale.ROOT)));
  }
}
