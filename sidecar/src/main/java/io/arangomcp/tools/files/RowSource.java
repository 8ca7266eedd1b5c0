package io.arangomcp.tools.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** The rows of a file that has been read through once and found to be what it claims. */
interface RowSource {
  long count();

  /** Reads the file again. Blank rows are left out. */
  void forEach(Consumer<Row> taker) throws IOException;

  /** How the file was understood, for the result. */
  default ObjectNode reading() {
    return Json.object();
  }

  /** Reads the file through, and refuses one that it would misread. */
  static RowSource survey(SourceFile file, FileFormat format, CsvOptions options)
      throws IOException {
    if (format != FileFormat.CSV) {
      return new JsonRows(file, format);
    }
    Optional<CsvLayout> layout = CsvLayout.find(file, options);
    return layout.isPresent() ? new CsvRows(file, options, layout.get()) : new Empty();
  }

  record Empty() implements RowSource {
    @Override
    public long count() {
      return 0;
    }

    @Override
    public void forEach(Consumer<Row> taker) {}
  }
}
