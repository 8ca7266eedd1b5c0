package io.arangomcp.tools.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes the rows of one export to its file, one at a time. */
interface RowWriter extends AutoCloseable {
  void write(DocumentView.Shown row) throws IOException;

  /** Completes the file, and gives what its reader should know. */
  default List<String> finish() throws IOException {
    return List.of();
  }

  @Override
  default void close() throws IOException {}

  static RowWriter jsonLines(OutputStream out) {
    return row -> {
      out.write(Json.bytes(row.data()));
      out.write('\n');
    };
  }

  /** A row to a line, so that an import can name the line of each. */
  static RowWriter jsonArray(OutputStream out) {
    return new RowWriter() {
      private boolean begun;

      @Override
      public void write(DocumentView.Shown row) throws IOException {
        out.write((begun ? ",\n" : "[\n").getBytes(UTF_8));
        out.write(Json.bytes(row.data()));
        begun = true;
      }

      @Override
      public List<String> finish() throws IOException {
        out.write((begun ? "\n]\n" : "[]\n").getBytes(UTF_8));
        return List.of();
      }
    };
  }
}
