package io.arangomcp.tools.files;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Right;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.FileSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.gate.approval.Concern;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads a file into a collection. The whole file is read and understood before anything is written.
 */
public final class ImportData {
  record Arguments(
      @Doc("A file, relative to the export folder.") String path,
      @Doc("An existing collection.") CollectionName collectionName,
      @Doc(
              "For a _key that exists: reject the row, ignore it, merge it into the document, or replace the document.")
          @Default("error")
          @OneOf({"error", "ignore", "update", "replace"})
          String onDuplicate,
      @Doc("Store every row or none, in one transaction.") @Default("false") boolean atomic,
      @Doc("If the file's ending does not tell.") @OneOf({"json", "jsonl", "csv"})
          @Nullable String format,
      @Doc("The file's, such as windows-1252 or UTF-16.") @Default("UTF-8") String encoding,
      @Doc("Rows to pass over, to go on with an import that stopped.") @Default("0") @Range(min = 0)
          long skipRows,
      @Doc("CSV: one character, or \"tab\". Found out if omitted.") @Nullable String delimiter,
      @Doc("CSV: the header's line, if there is a title above it.") @Range(min = 1)
          @Nullable Integer headerLine,
      @Doc("CSV: needed only where numbers such as 1.234 leave it open.") @OneOf({".", ","})
          @Nullable String decimalSeparator,
      @Doc("CSV: {column: text, number, boolean or json}. Other columns are typed by their cells.")
          @Nullable ObjectNode columnTypes,
      @Doc("CSV: take off the apostrophe that an export puts before =, +, - and @.")
          @Default("true")
          boolean stripFormulaGuard) {

    boolean overwrites() {
      return onDuplicate.equals("update") || onDuplicate.equals("replace");
    }
  }

  private ImportData() {}

  public static Tool<?> tool(FileRoot root, Settings settings) {
    Concern overwriting =
        Concern.ofData("it overwrites the stored documents whose keys the file has");
    return Tool.named("import-data", Arguments.class)
        .purpose(
            "Load a JSON, JSON Lines or CSV file on the server into a collection. Each row succeeds or fails alone unless atomic; the reply has the counts and the line of each rejected row. Updating or replacing needs a person's confirmation.")
        .policy(Category.FILES, Effect.WRITE, Risk.HIGH, Reach.COLLECTION, LimitClass.BULK)
        .takes(SharedArgument.DATABASE_NAME)
        .standsFor("create-documents-bulk")
        .runsAtMost(settings.get(FileSettings.RUNTIME))
        .standsFor(ImportData::twins)
        .checks(ImportData::check)
        .confirmedWhen(
            (_, arguments) -> Optional.of(overwriting).filter(_ -> arguments.overwrites()))
        .runs((call, arguments) -> run(root, call, arguments));
  }

  private static void check(Call call, Arguments arguments) {
    call.database().rights().require(Right.INSERT);

    if (arguments.overwrites()) {
      call.database().rights().require(Right.UPDATE);
    }
  }

  private static List<String> twins(Call call, Arguments arguments) {
    return switch (arguments.onDuplicate()) {
      case "update" -> List.of("update-documents-bulk");
      case "replace" -> List.of("replace-document", "update-documents-bulk");
      default -> List.of();
    };
  }

  private static JsonNode run(FileRoot root, Call call, Arguments arguments) {
    Path place = root.locate(call.caller(), arguments.path());
    Database database = call.database();
    boolean intoEdges =
        Stored.about(database, arguments.collectionName(), "properties").path("type").asInt()
            == CollectionTypes.EDGE;
    String listName =
        place.getFileName() + ".rejected-" + Texts.randomId().substring(0, 8) + ".jsonl";
    Path list = database.writer().isRehearsing() ? null : place.resolveSibling(listName);
    try (SourceFile file =
            new SourceFile(arguments.path(), place, encoding(arguments), call.deadline());
        Rejections rejections = new Rejections(list)) {
      RowSource source = survey(file, arguments);
      database.writer().showInPreview(source.reading());
      return new Loading(call, arguments, source, rejections).run(intoEdges);
    } catch (IOException | UncheckedIOException e) {
      throw FileRoot.failure("read", arguments.path(), e);
    }
  }

  private static RowSource survey(SourceFile file, Arguments arguments) throws IOException {
    FileFormat format =
        FileFormat.named(arguments.format())
            .or(() -> FileFormat.ofFile(arguments.path()))
            .orElse(null);
    if (format == null) {
      throw file.refusal(
          "does not end in .json, .jsonl or .csv. If it is one of those, give format; save a workbook as CSV first");
    }
    CsvOptions options = csvOptions(arguments);
    if (format != FileFormat.CSV && !options.equals(CsvOptions.NONE)) {
      throw Failure.ofArguments(
          "delimiter, header_line, decimal_separator, column_types and strip_formula_guard are for CSV, and this file is read as JSON.");
    }
    try {
      return RowSource.survey(file, format, options);
    } catch (Failure e) {
      throw e.adding("Nothing was changed.");
    }
  }

  private static Charset encoding(Arguments arguments) {
    try {
      return Charset.forName(arguments.encoding());
    } catch (IllegalArgumentException e) {
      throw Failure.ofArguments(
          "Argument encoding takes a name such as UTF-8, UTF-16 or windows-1252, not %s."
              .formatted(Json.quote(arguments.encoding())));
    }
  }

  private static CsvOptions csvOptions(Arguments arguments) {
    String delimiter = arguments.delimiter();
    if (delimiter != null && delimiter.matches("(?i)tab|\\\\t")) {
      delimiter = "\t";
    }
    if (delimiter != null && (delimiter.length() != 1 || "\"\r\n".contains(delimiter))) {
      throw Failure.ofArguments(
          "Argument delimiter takes \"tab\" or one character, not a quote or a line end.");
    }
    Map<String, CsvColumn.Type> types = new LinkedHashMap<>();
    requireNonNullElse(arguments.columnTypes(), Json.object())
        .forEachEntry((column, type) -> types.put(column, type(column, type.asText())));
    CsvNumbers.Style numbers =
        switch (arguments.decimalSeparator()) {
          case null -> null;
          case "." -> CsvNumbers.Style.POINT;
          default -> CsvNumbers.Style.COMMA;
        };
    int headerLine = requireNonNullElse(arguments.headerLine(), 1);
    return new CsvOptions(delimiter, headerLine, numbers, types, arguments.stripFormulaGuard());
  }

  private static CsvColumn.Type type(String column, String name) {
    for (CsvColumn.Type type : CsvColumn.Type.values()) {
      if (type.name().equalsIgnoreCase(name)) {
        return type;
      }
    }
    throw Failure.ofArguments(
        "column_types takes text, number, boolean or json for %s, not %s."
            .formatted(Json.quote(column), Json.quote(name)));
  }
}
