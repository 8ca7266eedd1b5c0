package io.arangomcp.state;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Records that expire. An expired record is absent, whether or not it has been cleared away. */
public interface StateStore {
  /** The names are stored, so none may change. */
  enum Kind {
    SPENT_CONFIRMATION,
    QUESTION,
    APPROVAL_REQUEST,
    APPROVAL_DECISION,
    CONSOLE_SESSION,
    CURSOR,
    REST_OF_LIST,
    TRANSACTION,
    TRANSACTION_TURN,
    TRANSACTION_CHANGES,
    CHANGE,
    CHANGE_DOCUMENTS
  }

  /** A record. Its value is never changed after it is stored or read; store a changed copy. */
  record Entry(String owner, ObjectNode value, Instant expiresAt) {}

  /** Whether records outlive this process and are seen by other replicas. */
  boolean isShared();

  /** Stores the record unless one with that id exists. Of concurrent callers, exactly one wins. */
  boolean create(Kind kind, String id, Entry entry);

  void put(Kind kind, String id, Entry entry);

  Optional<Entry> get(Kind kind, String id);

  /** Removes the record. Of concurrent callers, exactly one gets it. */
  Optional<Entry> take(Kind kind, String id);

  /** One owner's records, by id. */
  Map<String, Entry> list(Kind kind, String owner);

  /** Every owner's records, by id. */
  Map<String, Entry> list(Kind kind);

  /** How many records the owner has, without fetching them. */
  default int count(Kind kind, String owner) {
    return list(kind, owner).size();
  }

  /** Clears expired records away. */
  void sweep();
}
