package io.arangomcp.tools.files;

import static java.util.Objects.requireNonNullElse;

import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A CSV file's delimiter and header, found from its first rows unless the caller gives them. */
record CsvLayout(char delimiter, CsvRecords.Line header) {
  static final String HEADER_ADVICE = "If the header is further down, give header_line";

  private static final String USUAL_DELIMITERS = ",;\t|";
  private static final int SAMPLE_ROWS = 50;

  /** Excel reads this as the delimiter, so programs write it for Excel. */
  private static final Pattern SEP_LINE = Pattern.compile("sep=([^\"])\\W*");

  /** How JSON and markup begin. A header may begin with a bracket too, as in {@code [id]}. */
  private static final Pattern NO_TABLE =
      Pattern.compile("(?i)\\{\\s*(\"|$)|\\[\\s*([\\[\\]{\"]|$)|<(\\?xml|!doctype|html)");

  /** The first rows as one delimiter splits them. It has the widths of those below the header. */
  private record Sample(CsvLayout layout, List<Integer> widths) {
    long fitting() {
      return Collections.frequency(widths, width());
    }

    int width() {
      return layout.header().cells().size();
    }
  }

  private static final Comparator<Sample> BEST_FIRST =
      Comparator.comparingLong(Sample::fitting).thenComparingInt(Sample::width).reversed();

  /** Empty if the file has nothing in it. */
  static Optional<CsvLayout> find(SourceFile file, CsvOptions options) throws IOException {
    String opening = requireNonNullElse(file.fromStart().readLine(), "");
    if (opening.indexOf(0) >= 0) {
      throw file.refusal(
          "has NUL characters in its first line. If it is text, give its encoding, such as UTF-16LE");
    }
    if (options.delimiter() == null && options.headerLine() == 1) {
      requireTable(file);
    }
    Matcher declared = SEP_LINE.matcher(opening);
    long firstLine = Math.max(options.headerLine(), declared.matches() ? 2 : 1);
    String candidates =
        requireNonNullElse(
            options.delimiter(), declared.matches() ? declared.group(1) : USUAL_DELIMITERS);
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < candidates.length(); i++) {
      sample(file, candidates.charAt(i), firstLine).ifPresent(samples::add);
    }
    if (samples.isEmpty()) {
      // Once more, to hear the refusal if there is one.
      CsvRecords.read(file, candidates.charAt(0), firstLine, CsvRecords.Line::isBlank);
      if (options.headerLine() > 1) {
        throw file.refusal("has no header in line " + firstLine + " or after it");
      }
      return Optional.empty();
    }
    return Optional.of(
        candidates.length() == 1 ? samples.getFirst().layout() : choose(file, samples));
  }

  private static void requireTable(SourceFile file) throws IOException {
    String first =
        file.fromStart().lines().filter(line -> !line.isBlank()).findFirst().orElse("").strip();
    if (NO_TABLE.matcher(first).lookingAt()) {
      throw file.refusal(
          first.startsWith("<")
              ? "holds HTML or XML, not CSV. Save the table as CSV first"
              : "holds JSON, not CSV. Give the format json or jsonl; if it is CSV after all, give delimiter");
    }
  }

  private static Optional<Sample> sample(SourceFile file, char delimiter, long firstLine)
      throws IOException {
    List<CsvRecords.Line> lines = new ArrayList<>();
    List<Integer> widths = new ArrayList<>();
    Predicate<CsvRecords.Line> taker =
        line -> {
          if (!line.isBlank() && lines.isEmpty()) {
            lines.add(line);
          } else if (!line.isBlank()) {
            widths.add(line.cells().size());
          }
          return widths.size() < SAMPLE_ROWS;
        };
    try {
      CsvRecords.read(file, delimiter, firstLine, taker);
    } catch (Failure e) {
      // Quotes are out of place under a wrong delimiter. Under the right one, the full pass
      // refuses.
      if (e.code() != FailureCode.INVALID_INPUT) {
        throw e;
      }
    }
    return lines.stream()
        .findFirst()
        .map(header -> new Sample(new CsvLayout(delimiter, header), widths));
  }

  private static CsvLayout choose(SourceFile file, List<Sample> samples) {
    List<Sample> split =
        samples.stream().filter(sample -> sample.width() > 1).sorted(BEST_FIRST).toList();
    if (split.size() > 1 && BEST_FIRST.compare(split.get(0), split.get(1)) == 0) {
      String one = split.get(0).layout().quotedDelimiter();
      String other = split.get(1).layout().quotedDelimiter();
      throw file.refusal("could be split at " + one + " or at " + other + ". Give delimiter");
    }
    if (!split.isEmpty()) {
      return split.getFirst().layout();
    }
    for (Sample sample : samples) {
      if (sample.fitting() * 2 < sample.widths().size()) {
        CsvLayout layout = sample.layout();
        throw file.refusal(
            "has one cell in line %d, but rows below it split at %s. %s; if there is one column, give a delimiter that is not in the file"
                .formatted(layout.header().number(), layout.quotedDelimiter(), HEADER_ADVICE));
      }
    }
    return Collections.min(samples, BEST_FIRST).layout();
  }

  String quotedDelimiter() {
    return Json.quote(String.valueOf(delimiter));
  }

  /** Whether it was typed with a space after each delimiter, which then belongs to no value. */
  boolean isPadded() {
    List<CsvRecords.Cell> later =
        header.cells().stream().skip(1).filter(cell -> !cell.quoted()).toList();
    return !later.isEmpty() && later.stream().allMatch(cell -> cell.text().startsWith(" "));
  }
}
