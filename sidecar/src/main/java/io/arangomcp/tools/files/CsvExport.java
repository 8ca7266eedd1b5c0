package io.arangomcp.tools.files;

import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Writes rows as CSV. The header must name every field of every row, so the rows wait in a file of
 * their own until the last has come. Text is always quoted and numbers never, which is how an
 * import tells {@code "007"} from {@code 7}.
 */
final class CsvExport implements RowWriter {
  /** As many as a spreadsheet has. */
  static final int MOST_COLUMNS = 16_384;

  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_.-]+");

  /** Each column with the types that an import would see in it. */
  private final Map<String, Set<CsvColumn.Type>> columns = new LinkedHashMap<>();

  private final Set<String> ambiguous = new LinkedHashSet<>();
  private final BitSet quoted = new BitSet();
  private final PendingFile waiting;
  private final RowWriter waitingRows;
  private final OutputStream out;
  private final char delimiter;
  private final Deadline deadline;
  private long guarded;

  CsvExport(OutputStream out, char delimiter, PendingFile waiting, Deadline deadline) {
    this.out = out;
    this.delimiter = delimiter;
    this.waiting = waiting;
    this.waitingRows = RowWriter.jsonLines(waiting.out);
    this.deadline = deadline;
  }

  @Override
  public void write(DocumentView.Shown shown) throws IOException {
    JsonNode row = shown.data();
    JsonNode fields = row.isObject() ? row : Json.object("value", row);
    fields.forEachEntry(this::note);
    if (columns.size() > MOST_COLUMNS) {
      throw Failure.ofTool(
          "The rows have more than %d different fields, too many for CSV. Use jsonl."
              .formatted(MOST_COLUMNS));
    }
    waitingRows.write(DocumentView.WHOLE.show(fields));
  }

  private void note(String name, JsonNode value) {
    Set<CsvColumn.Type> types =
        columns.computeIfAbsent(name, _ -> EnumSet.noneOf(CsvColumn.Type.class));
    if (value.isNull()) {
      return;
    }
    types.add(CsvColumn.Type.of(value));
    if (types.size() > 1 || (value.isTextual() && CsvColumn.container(value.asText()) != null)) {
      ambiguous.add(name);
    }
  }

  @Override
  public List<String> finish() throws IOException {
    if (columns.isEmpty()) {
      return List.of();
    }
    CsvWriter csv =
        CsvWriter.builder().fieldSeparator(delimiter).quoteStrategy(new Quoting()).build(out);
    List<String> names = List.copyOf(columns.keySet());
    for (int i = 0; i < names.size(); i++) {
      quoted.set(i, !PLAIN_NAME.matcher(names.get(i)).matches());
    }
    csv.writeRecord(names.stream().map(this::guard).toList());
    try (BufferedReader rows = waiting.reread()) {
      for (String line = rows.readLine(); line != null; line = rows.readLine()) {
        deadline.check();
        csv.writeRecord(cells(names, Json.parse(line)));
      }
    }
    csv.flush();
    return warnings();
  }

  private List<String> cells(List<String> names, JsonNode row) {
    List<String> cells = new ArrayList<>(names.size());
    for (String name : names) {
      JsonNode value = row.path(name);
      quoted.set(cells.size(), value.isTextual() || value.isContainerNode());
      boolean isEmpty = value.isNull() || value.isMissingNode();
      cells.add(value.isTextual() ? guard(value.asText()) : isEmpty ? "" : Json.text(value));
    }
    return cells;
  }

  private String guard(String text) {
    String safe = FormulaGuard.apply(text);
    guarded += safe.length() - text.length();
    return safe;
  }

  private List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (guarded > 0) {
      warnings.add(
          "An apostrophe was put before %d cell(s) that a spreadsheet would run as a formula; import-data takes it off again."
              .formatted(guarded));
    }
    if (!ambiguous.isEmpty()) {
      warnings.add(
          "CSV cannot keep the types in %s, which mix types or hold JSON as text; jsonl can."
              .formatted(Json.abbreviate(Json.array(ambiguous), 300)));
    }
    return warnings;
  }

  @Override
  public void close() throws IOException {
    waiting.close();
  }

  private final class Quoting implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int column) {
      return quoted.get(column);
    }

    @Override
    public boolean quoteValue(int line, int column, String value) {
      return quoted.get(column);
    }
  }
}
