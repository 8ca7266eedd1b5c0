package io.arangomcp.tools.files;

import static io.arangomcp.testing.TestJson.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them: each is read rightly, or refused with its cause. */
class ReadersTest {
  @TempDir Path directory;

  private record Reading(List<Row> rows, JsonNode notes) {
    JsonNode documents() {
      return Json.parse(
          Json.text(
              Json.array(
                  rows.stream()
                      .filter(Row.Read.class::isInstance)
                      .map(row -> ((Row.Read) row).document())
                      .toList())));
    }
  }

  private Reading read(FileFormat format, byte[] bytes, CsvOptions options) throws IOException {
    Path place = Files.write(directory.resolve("file"), bytes);
    try (SourceFile file =
        new SourceFile("file", place, UTF_8, Deadline.in(Duration.ofMinutes(1)))) {
      RowSource source = RowSource.survey(file, format, options);
      List<Row> rows = new ArrayList<>();
      source.forEach(rows::add);
      assertThat(rows).hasSize((int) source.count());
      return new Reading(rows, source.reading());
    }
  }

  private Reading read(FileFormat format, String text) throws IOException {
    return read(format, text.getBytes(UTF_8), CsvOptions.NONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "zip,n,ok\n007,1.5,true\n12,2,false\n",
        "\uFEFFzip,n,ok\r\n007,1.5,TRUE\r\n12,2,FALSE",
        "zip,n,ok\r007,1.5,true\r12,2,false\r",
        "zip;n;ok\n007;1,5;true\n12;2;false\n",
        "zip\tn\tok\n007\t1.5\ttrue\n12\t2\tfalse\n",
        "zip|n|ok\n007|1.5|true\n12|2|false\n",
        "sep=;\nzip;n;ok\n007;1,5;true\n12;2;false\n",
        "\n,,\nzip,n,ok\n\n007,1.5,true\n , ,\n   \n12,2,false\n\n\n",
        "zip,n,ok,\n007,1.5,true,\n12,2,false,\n",
        "zip, n, ok\n\"007\", 1.5, true\n12, 2, false\n",
        "\"zip\",\"n\",\"ok\"\n\"007\",\"1.5\",\"true\"\n\"\",\"\",\"\"\n\"12\",\"2\",\"false\"\n",
        "\"zip\";\"n\";\"ok\"\n\"007\";1,5;true\n\"12\";2;false\n"
      })
  void oneTableHoweverItIsSaved(String text) throws IOException {
    Reading reading = read(FileFormat.CSV, text);
    assertThat(reading.documents())
        .isEqualTo(json("[{zip: '007', n: 1.5, ok: true}, {zip: '12', n: 2, ok: false}]"));
    assertThat(reading.notes().has("warnings")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "007",
        "+4912345",
        "12E3",
        "12345678901234567890",
        "0.12345678901234567891",
        "1,5",
        "1,234",
        "10.0.0.1",
        "N/A",
        "NaN",
        "1e+999",
        "12 %",
        "２",
        "[1",
        "2024-01-02"
      })
  void oneCellThatIsNoPlainNumberKeepsItsColumnAsText(String cell) throws IOException {
    String written = cell.contains(",") ? "\"" + cell + "\"" : cell;
    Reading reading = read(FileFormat.CSV, "k,v\na,1\nb," + written + "\n");
    assertThat(reading.documents().findValues("v")).containsExactly(Json.of("1"), Json.of(cell));
    assertThat(reading.notes().path("warnings").toString().contains("stored as text"))
        .isEqualTo(!cell.equals("007"));
  }

  @Test
  void rejectedRowsKeepTheirLinesPastQuotedLineEnds() throws IOException {
    Reading reading =
        read(
            FileFormat.CSV,
            "A \"title\n\nk,n\n\"a\r\nb\",\"1,234.5\"\nc\n\nd,x\ne,1,2\nk,n\nf,-3\ng,\n"
                .getBytes(UTF_8),
            new CsvOptions(null, 3, null, Map.of("n", CsvColumn.Type.NUMBER), true));
    assertThat(reading.documents())
        .isEqualTo(json("[{k: 'a\\r\\nb', n: 1234.5}, {k: 'f', n: -3}, {k: 'g'}]"));
    assertThat(reading.rows())
        .filteredOn(Row.Rejected.class::isInstance)
        .extracting(Row::line)
        .containsExactly(6L, 8L, 9L, 10L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k,v\na,\"1,234.5\"\nb,−2\n",
        "k;v\na;1.234,5\nb;-2\n",
        "k;v\na;1 234,5\nb;-2\n",
        "k;v\na;1'234.5\nb;-2\n"
      })
  void groupedDigitsWithAFractionAreANumber(String text) throws IOException {
    assertThat(read(FileFormat.CSV, text).documents())
        .isEqualTo(json("[{k: 'a', v: 1234.5}, {k: 'b', v: -2}]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"192.168.100.200", "555 123 456", "$12.50", "(3)", "\"1,5\"", "\"1,234.5\""})
  void aColumnThatOnlyLooksLikeNumbersIsTextWithAWarning(String cell) throws IOException {
    Reading reading = read(FileFormat.CSV, "k\tv\na\t" + cell + "\n");
    assertThat(reading.documents().at("/0/v").textValue()).isEqualTo(cell.replace("\"", ""));
    assertThat(reading.notes().toString()).contains("stored as text");
  }

  @Test
  void aHeaderInBracketsIsNotTakenForJson() throws IOException {
    assertThat(read(FileFormat.CSV, "[id],{x}\n1,2\n").documents())
        .isEqualTo(json("[{'[id]': 1, '{x}': 2}]"));
  }

  @Test
  void whatMayBeAMistakeIsPointedOut() throws IOException {
    assertThat(read(FileFormat.CSV, "_KEY\na\n").notes().toString()).contains("an ordinary field");
    assertThat(read(FileFormat.CSV, "k,n\na,1\nTotal,1\n").notes().toString())
        .contains("Line 3 looks like a total");
    assertThat(read(FileFormat.CSV, "a,1\nb,2\n").notes().toString())
        .contains("taken as the header");
    assertThat(
            read(
                    FileFormat.CSV,
                    "k\n'=1\n".getBytes(UTF_8),
                    new CsvOptions(null, 1, null, Map.of(), false))
                .documents()
                .at("/0/k")
                .asText())
        .isEqualTo("'=1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\":1}\n{\"a\":2}",
        "\uFEFF{\"a\":1}\r\n\r\n  \r\n{\"a\":2}\r\n",
        "[{\"a\":1},{\"a\":2}]",
        "\uFEFF\n[\r\n {\r\n\t\"a\": 1\r\n },\r\n {\"a\": 2}\r\n]\r\n"
      })
  void arraysAndLinesAreReadUnderEitherName(String text) throws IOException {
    assertThat(read(FileFormat.JSON, text).documents()).isEqualTo(json("[{a: 1}, {a: 2}]"));
    assertThat(read(FileFormat.JSONL, text).documents()).isEqualTo(json("[{a: 1}, {a: 2}]"));
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        Arguments.of(FileFormat.CSV, "Report\na;b\n1;2\n", "header_line"),
        Arguments.of(FileFormat.CSV, "Report,,\na,b,c\n1,2,3\n", "header_line"),
        Arguments.of(FileFormat.CSV, "By,me\n\na,b,c\n1,2,3\n", "header_line"),
        Arguments.of(FileFormat.CSV, "{\"a\":1,\"b\":2}\n{\"a\":3,\"b\":4}\n", "holds JSON"),
        Arguments.of(FileFormat.CSV, "\n [\n{\"a\":1},\n{\"a\":2}\n]\n", "holds JSON"),
        Arguments.of(FileFormat.CSV, "[{\"a\":1},{\"a\":2}]", "holds JSON"),
        Arguments.of(FileFormat.CSV, "{\n  \"a\": 1\n}\n", "holds JSON"),
        Arguments.of(FileFormat.CSV, "<!DOCTYPE html>\n<p>Not found</p>\n", "holds HTML"),
        Arguments.of(FileFormat.CSV, ",a\n0,1\n", "no name for column 1"),
        Arguments.of(FileFormat.CSV, "a,a\n1,2\n", "two columns named"),
        Arguments.of(FileFormat.CSV, "a;b,c\n1;2,3\n", "Give delimiter"),
        Arguments.of(FileFormat.CSV, "a;b\nx;1.234\ny;12\n", "decimal_separator"),
        Arguments.of(FileFormat.CSV, "a\tb\nx\t1,234\n", "decimal_separator"),
        Arguments.of(
            FileFormat.CSV, "a,b\n1,2\n3,\"open\n5,6\n", "stray quote in the row at line 3"),
        Arguments.of(FileFormat.CSV, "a,b\n\"x\"y,2\n", "stray quote in the row at line 2"),
        Arguments.of(FileFormat.CSV, "a\0,\0b\0\n\0", "encoding"),
        Arguments.of(FileFormat.JSON, "[{\"a\":1},\n{\"a\":2}", "not JSON in line 2"),
        Arguments.of(FileFormat.JSON, "[{\"a\":1},\n]", "not JSON in line 2"),
        Arguments.of(FileFormat.JSON, "[{\"a\":1,\"a\":2}]", "Duplicate"),
        Arguments.of(FileFormat.JSON, "[".repeat(200), "nesting depth"),
        Arguments.of(FileFormat.JSON, "{\"data\":[{\"a\":1}]}", "one object"),
        Arguments.of(FileFormat.JSONL, "{\n\"a\": [\n{\"b\":1}\n]\n}\n", "not JSON Lines"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void aFileThatWouldBeMisreadIsRefused(FileFormat format, String text, String cause) {
    assertThatThrownBy(() -> read(format, text))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @EnumSource
  void otherEncodingsAndEndlessRowsAreRefusedAndAnEmptyFileHasNoRows(FileFormat format)
      throws IOException {
    for (Charset encoding : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16)) {
      assertThatThrownBy(() -> read(format, "[{\"a\":\"é\"}]".getBytes(encoding), CsvOptions.NONE))
          .hasMessageContaining("not UTF-8");
    }
    assertThatThrownBy(() -> read(format, "\"" + "x".repeat(SourceFile.LONGEST_ROW + 100_000)))
        .hasMessageContaining("a row of more than");
    assertThat(read(format, "\n").rows()).isEmpty();
  }
}
