package io.arangomcp.tools.files;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Documents in a JSON array, or one to a line. People name these two freely, so the first character
 * decides. A bad line costs only itself; a syntax error in an array leaves no safe place to go on
 * from, and refuses the file.
 */
final class JsonRows implements RowSource {
  private final SourceFile file;
  private final boolean byLine;
  private long count;
  private long rejected;
  private Row.@Nullable Rejected firstRejected;

  JsonRows(SourceFile file, FileFormat format) throws IOException {
    this.file = file;
    int opening = firstCharacter(file.fromStart());
    byLine = opening != '[' && format == FileFormat.JSONL;
    forEach(this::tally);
    if (opening == '{' && !byLine && count == 1) {
      throw file.refusal(
          "holds one object, not an array of documents. If the documents are in one of its fields, save that array alone; if it is the document, put [ ] around it");
    }
    // Here and there, a line of pretty-printed JSON is an object, but it is not a document.
    if (firstRejected != null && rejected > count / 2) {
      String expected =
          byLine ? "JSON Lines, with one object on each line" : "a JSON array of objects";
      String reason = firstRejected.reason().replaceFirst("\\.$", "");
      throw file.refusal(
          "is not %s: %d of its %d rows cannot be read. Line %d: %s"
              .formatted(expected, rejected, count, firstRejected.line(), reason));
    }
  }

  private static int firstCharacter(Reader text) throws IOException {
    int character = text.read();
    while (Character.isWhitespace(character)) {
      character = text.read();
    }
    return character;
  }

  private void tally(Row row) {
    count++;
    if (row instanceof Row.Rejected bad && rejected++ == 0) {
      firstRejected = bad;
    }
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  public void forEach(Consumer<Row> taker) throws IOException {
    if (!byLine) {
      readValues(taker);
      return;
    }
    BufferedReader lines = file.fromStart();
    long number = 0;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      file.rowAt(++number);
      // Files that were joined keep their byte-order marks.
      String text = line.startsWith("\uFEFF") ? line.substring(1) : line;
      if (!text.isBlank()) {
        taker.accept(parse(number, text));
      }
    }
  }

  private static Row parse(long line, String text) {
    try {
      return row(line, Json.parseInput(text));
    } catch (JsonProcessingException e) {
      return new Row.Rejected(line, "It is not JSON" + explain(e) + ".");
    }
  }

  private void readValues(Consumer<Row> taker) throws IOException {
    try (JsonParser parser = Json.inputParser(file.fromStart())) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token != JsonToken.START_ARRAY) {
          taker.accept(readValue(parser));
          continue;
        }
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          taker.accept(readValue(parser));
        }
      }
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw file.refusal(
          "is not JSON" + (at == null ? "" : " in line " + at.getLineNr()) + explain(e));
    }
  }

  private Row readValue(JsonParser parser) throws IOException {
    long line = parser.currentTokenLocation().getLineNr();
    file.rowAt(line);
    return row(line, Json.MAPPER.readTree(parser));
  }

  private static Row row(long line, JsonNode value) {
    return value instanceof ObjectNode document
        ? new Row.Read(line, document)
        : new Row.Rejected(
            line, "A document is an object, not " + Json.abbreviate(value, 60) + ".");
  }

  private static String explain(JsonProcessingException error) {
    JsonLocation at = error.getLocation();
    return (at == null ? "" : " at column " + at.getColumnNr()) + ": " + Json.complaint(error);
  }
}
