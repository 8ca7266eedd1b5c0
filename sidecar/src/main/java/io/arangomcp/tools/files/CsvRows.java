package io.arangomcp.tools.files;

import static io.arangomcp.tools.files.CsvLayout.HEADER_ADVICE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.schema.SchemaRule;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CSV file's rows as documents: a field for each cell that has a value, named by the header. */
final class CsvRows implements RowSource {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(totals?|sum):?");
  private static final int MOST_WARNINGS = 20;

  private final SourceFile file;
  private final CsvOptions options;
  private final CsvLayout layout;
  private final boolean padded;
  private final boolean headerIsQuoted;

  /** One for each cell of the header, up to the last that has a name. */
  private final List<CsvColumn> columns = new ArrayList<>();

  private final List<String> warnings = new ArrayList<>();
  private boolean quotesMarkText;
  private long count;
  private long misshapen;
  private long guarded;
  private CsvRecords.@Nullable Line firstMisshapen;
  private CsvRecords.Line last;

  CsvRows(SourceFile file, CsvOptions options, CsvLayout layout) throws IOException {
    this.file = file;
    this.options = options;
    this.layout = layout;
    padded = layout.isPadded();
    last = layout.header();
    headerIsQuoted = last.cells().stream().allMatch(cell -> cell.quoted() || cell.isBlank());
    quotesMarkText = !headerIsQuoted;
    nameColumns();
    readLines(this::observe);
    if (firstMisshapen != null && misshapen > count / 2) {
      String header =
          "has %d column(s) in line %d".formatted(columns.size(), layout.header().number());
      String example =
          "line %d has %d cell(s)"
              .formatted(firstMisshapen.number(), firstMisshapen.cells().size());
      throw file.refusal(
          "%s, but %d of its %d rows do not; %s. %s; if %s does not separate the cells, give delimiter"
              .formatted(
                  header, misshapen, count, example, HEADER_ADVICE, layout.quotedDelimiter()));
    }
    for (CsvColumn column : columns) {
      column.settle(file, options, layout.delimiter(), quotesMarkText).ifPresent(warnings::add);
    }
    warnOfOddities();
  }

  private void nameColumns() {
    CsvRecords.Line header = layout.header();
    Set<String> names = new LinkedHashSet<>();
    for (CsvRecords.Cell cell : header.cells().subList(0, header.usedWidth())) {
      String name =
          cell.isBlank() ? "" : unguarded(cell.quoted() ? cell.text() : cell.text().strip());
      if (!name.isEmpty() && !names.add(name)) {
        throw file.refusal(
            "has two columns named %s in line %d. Rename one. %s"
                .formatted(Json.quote(name), header.number(), HEADER_ADVICE));
      }
      columns.add(new CsvColumn(name));
    }
    for (String name : options.types().keySet()) {
      if (!names.contains(name)) {
        throw file.refusal("has no column " + Json.quote(name) + ", which column_types names")
            .adding("It has " + Json.abbreviate(Json.array(names), 300) + ".");
      }
    }
  }

  private void readLines(Consumer<CsvRecords.Line> taker) throws IOException {
    long headerLine = layout.header().number();
    CsvRecords.read(
        file,
        layout.delimiter(),
        headerLine,
        line -> {
          if (line.number() > headerLine && !isBlankRow(line)) {
            taker.accept(line);
          }
          return true;
        });
  }

  private boolean isBlankRow(CsvRecords.Line line) {
    return line.isBlank()
        && (headerIsQuoted || line.cells().stream().noneMatch(CsvRecords.Cell::quoted));
  }

  private void observe(CsvRecords.Line line) {
    count++;
    last = line;
    if (misfit(line).isPresent()) {
      if (misshapen++ == 0) {
        firstMisshapen = line;
      }
      return;
    }
    for (int i = 0; i < columns.size(); i++) {
      CsvRecords.Cell cell = line.cells().get(i);
      if (cell.isBlank()) {
        continue;
      }
      if (columns.get(i).name.isEmpty()) {
        throw file.refusal(
            "has no name for column %d in line %d, though line %d has a value there. Name it. %s"
                .formatted(i + 1, layout.header().number(), line.number(), HEADER_ADVICE));
      }
      quotesMarkText |= !cell.quoted();
      guarded += cell.text().length() - unguarded(cell.text()).length();
      columns.get(i).observe(line.number(), cell);
    }
  }

  private Optional<String> misfit(CsvRecords.Line line) {
    // Blank cells beyond the header's do not count.
    if (line.cells().size() < columns.size() || line.usedWidth() > columns.size()) {
      return Optional.of(
          "It has %d cell(s), and the header has %d."
              .formatted(line.cells().size(), columns.size()));
    }
    return columns.size() > 1 && line.cells().equals(layout.header().cells())
        ? Optional.of("It repeats the header.")
        : Optional.empty();
  }

  private void warnOfOddities() {
    for (CsvColumn column : columns) {
      String lowerCase = column.name.toLowerCase(Locale.ROOT);
      if (SchemaRule.SYSTEM_ATTRIBUTES.contains(lowerCase) && !lowerCase.equals(column.name)) {
        warnings.addFirst(
            "Column %s is an ordinary field; ArangoDB's own is %s."
                .formatted(column.name, lowerCase));
      }
    }
    if (guarded > 0) {
      warnings.addFirst(
          "The apostrophe that keeps a spreadsheet from running text as a formula was taken off %d cell(s); strip_formula_guard=false keeps it."
              .formatted(guarded));
    }
    if (columns.stream().anyMatch(column -> CsvNumbers.Style.POINT.reads(column.name))) {
      warnings.addFirst(
          "Line %d is taken as the header, though it has a number in it."
              .formatted(layout.header().number()));
    }
    if (count > 0
        && last.cells().stream().anyMatch(cell -> TOTAL.matcher(cell.text().strip()).matches())) {
      warnings.addFirst(
          "Line %d looks like a total, and is treated like any other row."
              .formatted(last.number()));
    }
  }

  private String unguarded(String text) {
    return options.stripsGuard() ? FormulaGuard.strip(text) : text;
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public void forEach(Consumer<Row> taker) throws IOException {
    readLines(line -> taker.accept(row(line)));
  }

  private Row row(CsvRecords.Line line) {
    Optional<String> misfit = misfit(line);
    if (misfit.isPresent()) {
      return new Row.Rejected(line.number(), misfit.get());
    }
    ObjectNode document = Json.object();
    for (int i = 0; i < columns.size(); i++) {
      CsvColumn column = columns.get(i);
      CsvRecords.Cell cell = line.cells().get(i);
      if (cell.isBlank() && !(cell.quoted() && quotesMarkText && column.takesBlankText())) {
        continue;
      }
      String text = unguarded(padded && !cell.quoted() ? cell.text().strip() : cell.text());
      JsonNode value = column.convert(text);
      if (value == null) {
        String reason =
            "Column %s has %s, which cannot be stored exactly as %s."
                .formatted(
                    Json.quote(column.name), Json.quote(text), Texts.lowerCase(column.type()));
        return new Row.Rejected(line.number(), reason);
      }
      document.set(column.name, value);
    }
    return new Row.Read(line.number(), document);
  }

  @Override
  public ObjectNode reading() {
    ObjectNode types = Json.object();
    for (CsvColumn column : columns) {
      if (!column.name.isEmpty()) {
        types.put(Texts.abbreviate(column.name, 100), Texts.lowerCase(column.type()));
      }
    }
    List<String> shown =
        new ArrayList<>(warnings.subList(0, Math.min(warnings.size(), MOST_WARNINGS)));
    if (shown.size() < warnings.size()) {
      shown.add("There are " + (warnings.size() - shown.size()) + " more warnings of this kind.");
    }
    ObjectNode reading =
        Json.object("delimiter", String.valueOf(layout.delimiter()), "column_types", types);
    return shown.isEmpty() ? reading : reading.set("warnings", Json.array(shown));
  }
}
