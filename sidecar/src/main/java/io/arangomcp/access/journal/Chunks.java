package io.arangomcp.access.journal;

import io.arangomcp.access.write.DocumentChange;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.state.StateStore;
import io.arangomcp.state.StateStore.Entry;
import io.arangomcp.state.StateStore.Kind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** The documents of one record, in numbered pieces that are stored as compressed bytes. */
record Chunks(StateStore store, String id) {
  /** Collects the next chunk. */
  static final class Buffer {
    private final ByteArrayOutputStream json = new ByteArrayOutputStream();

    void add(DocumentChange change) {
      json.write(json.size() == 0 ? '[' : ',');
      json.writeBytes(
          Json.bytes(
              Json.array()
                  .add(change.collection())
                  .add(change.key())
                  .add(change.oldRevision())
                  .add(change.revision())
                  .add(change.before())
                  .add(change.after())));
    }

    int size() {
      return json.size();
    }

    void clear() {
      json.reset();
    }
  }

  /** Empties the buffer into a chunk, and gives the bytes that this takes in the store. */
  int put(int number, Buffer buffer, String owner, Instant expiresAt) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (Deflater fast = new Deflater(Deflater.BEST_SPEED);
        OutputStream out = new DeflaterOutputStream(packed, fast)) {
      buffer.json.writeTo(out);
      out.write(']');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    store.put(
        Kind.CHUNK,
        id + "." + number,
        new Entry(owner, Json.object().put("deflated", packed.toByteArray()), expiresAt));
    buffer.clear();
    return packed.size() / 3 * 4;
  }

  void keepUntil(int number, Instant expiresAt) {
    store
        .get(Kind.CHUNK, id + "." + number)
        .ifPresent(
            entry ->
                store.put(
                    Kind.CHUNK,
                    id + "." + number,
                    new Entry(entry.owner(), entry.value(), expiresAt)));
  }

  boolean has(int number) {
    return store.get(Kind.CHUNK, id + "." + number).isPresent();
  }

  List<DocumentChange> get(int number) {
    Entry entry =
        store
            .get(Kind.CHUNK, id + "." + number)
            .orElseThrow(
                () ->
                    Failure.ofTool("A part of the journal's record " + id + " is no longer kept."));
    try (InputStream in =
        new InflaterInputStream(
            new ByteArrayInputStream(entry.value().path("deflated").binaryValue()))) {
      return Json.parse(in.readAllBytes())
          .valueStream()
          .map(
              row ->
                  new DocumentChange(
                      row.path(0).asText(),
                      row.path(1).asText(),
                      row.path(2).textValue(),
                      row.path(3).textValue(),
                      row.path(4),
                      row.path(5)))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Never fails: what stays behind is never read, and expires by itself. */
  void remove(int from, int until) {
    try {
      IntStream.range(from, until).forEach(number -> store.take(Kind.CHUNK, id + "." + number));
    } catch (Failure _) {
      // See above.
    }
  }
}
