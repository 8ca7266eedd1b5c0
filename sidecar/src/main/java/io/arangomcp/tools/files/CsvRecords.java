package io.arangomcp.tools.files;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.arangomcp.common.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The records of a CSV file as the library splits them, with their lines and their quoting. */
final class CsvRecords extends AbstractBaseCsvCallbackHandler<CsvRecords.Line> {
  record Cell(String text, boolean quoted) {
    boolean isBlank() {
      return text.isBlank();
    }
  }

  record Line(long number, List<Cell> cells) {
    boolean isBlank() {
      return cells.stream().allMatch(Cell::isBlank);
    }

    int usedWidth() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isBlank()) {
        width--;
      }
      return width;
    }
  }

  private final SourceFile file;
  private final long linesSkipped;
  private Line line = new Line(1, List.of());

  private CsvRecords(SourceFile file, long linesSkipped) {
    this.file = file;
    this.linesSkipped = linesSkipped;
  }

  /** Hands over the records from this line on, for as long as the taker answers true. */
  static void read(SourceFile file, char delimiter, long firstLine, Predicate<Line> taker)
      throws IOException {
    BufferedReader text = file.fromStart();
    for (long skipped = 1; skipped < firstLine; skipped++) {
      file.rowAt(skipped);
      if (text.readLine() == null) {
        return;
      }
    }
    CsvRecords records = new CsvRecords(file, firstLine - 1);
    try (CsvReader<Line> reader =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .build(records, text)) {
      for (Line each : reader) {
        if (!taker.test(each)) {
          return;
        }
      }
    } catch (CsvParseException e) {
      throw e.getCause() instanceof Failure own
          ? own
          : file.refusal(
              "has a stray quote in the row at line %d. A cell that starts with a quote must end with one, and a quote inside it is doubled"
                  .formatted(records.line.number()));
    }
  }

  @Override
  protected void handleBegin(long startingLine) {
    line = new Line(startingLine + linesSkipped, new ArrayList<>());
    file.rowAt(line.number());
  }

  @Override
  protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
    if (index == CsvExport.MOST_COLUMNS) {
      throw file.refusal(
          "has more than %d cells in line %d".formatted(CsvExport.MOST_COLUMNS, line.number()));
    }
    line.cells().add(new Cell(new String(buffer, offset, length), quoted));
  }

  @Override
  protected Line buildRecord() {
    return line;
  }
}
