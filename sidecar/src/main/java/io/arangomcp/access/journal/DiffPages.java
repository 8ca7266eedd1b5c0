package io.arangomcp.access.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.channel.DocumentView;
import io.arangomcp.access.write.DocumentChange;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Every changed key and field of a record, in pages. A wide document takes several rows, so that
 * the reply's budget may shorten a value but never hides a field. A cursor is a place in the
 * record, and holds nothing on the server.
 */
public final class DiffPages {
  private static final int ROW_BYTES = 3000;

  private record Row(String place, ObjectNode shown) {}

  private DiffPages() {}

  public static ObjectNode page(
      ObjectNode frame,
      ChangedDocuments documents,
      Predicate<DocumentChange> wanted,
      Optional<String> cursor,
      DocumentView view,
      int most) {
    String place = cursor.orElse("0.0");
    if (!place.matches("\\d{1,9}\\.\\d{1,9}")) {
      throw Failure.ofArguments("Argument cursor takes the cursor of the page before.");
    }
    int firstChunk = Integer.parseInt(place.substring(0, place.indexOf('.')));
    Iterator<Row> rows =
        IntStream.range(firstChunk, documents.chunks())
            .boxed()
            .flatMap(
                number ->
                    rowsOf(number, documents.chunk(number).stream().filter(wanted).toList())
                        .stream())
            .skip(Integer.parseInt(place.substring(place.indexOf('.') + 1)))
            .iterator();
    Deque<JsonNode> waiting = new ArrayDeque<>();
    AtomicReference<String> lastTaken = new AtomicReference<>(place);
    Iterator<JsonNode> taking =
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return rows.hasNext();
          }

          @Override
          public JsonNode next() {
            Row row = rows.next();
            lastTaken.set(row.place());
            return row.shown();
          }
        };
    ArrayNode shown = view.fill(frame, waiting, taking, most, false);
    return frame.setAll(
        Json.object(
            "documents",
            shown,
            "has_more",
            !waiting.isEmpty(),
            "cursor",
            waiting.isEmpty() ? null : lastTaken.get()));
  }

  private static List<Row> rowsOf(int chunk, List<DocumentChange> documents) {
    List<Row> rows = new ArrayList<>();
    for (DocumentChange change : documents) {
      ObjectNode fields = addRow(rows, chunk, change);
      int bytes = 0;
      // A record of format 1 may not know what an update left.
      boolean leftIsKnown = change.after() != null || change.revision() == null;
      for (FieldChange field : FieldChange.of(change)) {
        ObjectNode sides = Json.object();
        if (!field.before().isMissingNode()) {
          sides.set("before", field.before());
        }
        if (!field.after().isMissingNode()) {
          sides.set("after", field.after());
        }
        int size = field.path().length() + Json.bytes(sides).length;
        if (bytes > 0 && bytes + size > ROW_BYTES) {
          fields = addRow(rows, chunk, change);
          bytes = 0;
        }
        bytes += size;
        fields.set(field.path(), leftIsKnown ? sides : sides.put("after_unknown", true));
      }
    }
    return rows;
  }

  /** Gives the place for its fields. */
  private static ObjectNode addRow(List<Row> rows, int chunk, DocumentChange change) {
    ObjectNode row = Json.object("id", change.id(), "change", change.kind().label());
    rows.add(new Row(chunk + "." + rows.size(), row));
    return row.putObject("fields");
  }
}
