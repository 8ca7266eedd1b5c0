package io.arangomcp.arango;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import io.arangomcp.common.Verbatim;
import java.io.IOException;

/** The rows of one batch, as the bytes that ArangoDB sent. Most are passed on and never parsed. */
public final class Rows {
  private final byte[] body;
  private final int start;
  private final int length;
  private final int size;
  private final Lazy<ArrayNode> parsed;

  private Rows(byte[] body, int start, int length, int size) {
    this.body = body;
    this.start = start;
    this.length = length;
    this.size = size;
    this.parsed = new Lazy<>(() -> (ArrayNode) Json.parse(body, start, length));
  }

  /** The rows of a batch that a {@link ServerCursor} gave; none if it has no result. */
  public static Rows of(JsonNode batch) {
    return batch.path("result") instanceof POJONode node && node.getPojo() instanceof Rows rows
        ? rows
        : new Rows(new byte[] {'[', ']'}, 0, 2, 0);
  }

  /** Rows that were put together here. */
  public static Rows from(ArrayNode rows) {
    byte[] written = Json.bytes(rows);
    return new Rows(written, 0, written.length, rows.size());
  }

  /** A cursor reply, in which {@code result} is checked for syntax and left for {@link #of}. */
  static JsonNode readBatch(byte[] body) throws IOException {
    ObjectNode batch = Json.object();
    try (JsonParser parser = Json.MAPPER.createParser(body)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("result")) {
          batch.putPOJO(name, skim(parser, body));
        } else {
          batch.set(name, Json.of(parser.readValueAsTree()));
        }
      }
      // A line break between tokens, as a proxy might add, would end a message on stdio.
      return parser.currentLocation().getLineNr() == 1
          ? batch
          : readBatch(Json.bytes(Json.parse(body)));
    }
  }

  private static Rows skim(JsonParser parser, byte[] body) throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    int size = 0;
    for (; parser.nextToken() != JsonToken.END_ARRAY; size++) {
      parser.skipChildren();
    }
    return new Rows(body, start, (int) parser.currentLocation().getByteOffset() - start, size);
  }

  public int size() {
    return size;
  }

  public ArrayNode parsed() {
    return parsed.get();
  }

  /** The array, for a result that is only written out. */
  public JsonNode verbatim() {
    return Verbatim.value(body, start, length);
  }
}
