package io.arangomcp.tools.files;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the caller says about a CSV file. Whatever is null is found out from the file.
 *
 * @param headerLine the header is the first line from this one on that is not blank
 */
record CsvOptions(
    @Nullable String delimiter,
    long headerLine,
    CsvNumbers.@Nullable Style numbers,
    Map<String, CsvColumn.Type> types,
    boolean stripsGuard) {
  static final CsvOptions NONE = new CsvOptions(null, 1, null, Map.of(), true);
}
