package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.SimulatedError;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Set;

/** The background removal of documents by TTL indexes. Until it runs they stay visible. */
public final class DocumentExpiry {
  /** The default of {@code --ttl.frequency}. */
  private static final Duration PERIOD = Duration.ofSeconds(30);

  private final Store store;
  private long due;

  public DocumentExpiry(Store store) {
    this.store = store;
    this.due = store.clock().after(PERIOD);
  }

  public synchronized void run() {
    if (store.clock().millis() < due) {
      return;
    }
    due = store.clock().after(PERIOD);
    for (Database database : store.databases()) {
      for (StoredCollection collection : database.collections()) {
        collection.indexes().stream()
            .filter(index -> index.has("expireAfter"))
            .forEach(index -> sweep(database, collection, index));
      }
    }
  }

  private void sweep(Database database, StoredCollection collection, JsonNode index) {
    double cutoff = store.clock().millis() / 1000.0 - index.path("expireAfter").asDouble();
    TransactionOptions impatient =
        new TransactionOptions(
            Set.of(), Set.of(collection.name()), Set.of(), true, Duration.ZERO, Long.MAX_VALUE);
    try (Transaction transaction = Transaction.begin(database, store.superuser(), impatient)) {
      Documents documents = transaction.write(collection.name());
      for (JsonNode document : documents.all()) {
        double stamp = seconds(IndexEntries.at(document, index.at("/fields/0").asText()));
        if (stamp >= 0 && stamp <= cutoff) {
          documents.remove(document.path("_key").asText(), null);
        }
      }
      transaction.commit();
    } catch (SimulatedError _) {
      // The collection is locked or gone; the next round tries again.
    }
  }

  /** Negative for a value that is no point in time. */
  private static double seconds(JsonNode value) {
    if (value.isNumber()) {
      return value.asDouble();
    }
    String text = value.asText().replace(' ', 'T');
    String timed = text.contains("T") ? text : text + "T00:00";
    try {
      return (double)
          OffsetDateTime.parse(timed.matches(".*T.*[Z+-].*") ? timed : timed + "Z").toEpochSecond();
    } catch (DateTimeParseException _) {
      return -1;
    }
  }
}
