package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.arango.Request;
import io.arangomcp.arango.ServerTransaction;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Where every data write runs.
 *
 * <p>A scope joins the caller's open transaction, begins one of its own, or, for a single request,
 * needs none. If its work throws, the transaction is aborted, the caller's included, because
 * ArangoDB would keep whatever a failed operation had written so far. Only a commit, or a write
 * outside any transaction, can have an unknown outcome. In a {@link Rehearsal} a scope always
 * begins a transaction, and aborts it.
 */
public final class WriteScope {
  /** ArangoDB's default of 15 minutes would hold a request long after its call has ended. */
  static final int LOCK_TIMEOUT_SECONDS = 10;

  private final Database database;
  private long changed;

  private WriteScope(Database database) {
    this.database = database;
  }

  static <T> T run(
      Database database, Locks locks, boolean needsTransaction, Function<WriteScope, T> work) {
    return run(
        database, locks, Json.object(), needsTransaction || database.rehearsal() != null, work);
  }

  static <T> T run(
      Database database,
      Locks locks,
      ObjectNode options,
      boolean needsTransaction,
      Function<WriteScope, T> work) {
    database.requireWritable();
    database.check(locks);
    OpenTransactions.Turn turn = database.turn();
    if (turn != null) {
      return turn.write(() -> work.apply(new WriteScope(database)));
    }
    if (database.isInTransaction() || !(needsTransaction || database.rights().hidesCollections())) {
      return work.apply(new WriteScope(database));
    }
    ServerTransaction transaction =
        database.begin(locks, Json.object("lockTimeout", LOCK_TIMEOUT_SECONDS).setAll(options));
    T result;
    try {
      result = work.apply(new WriteScope(database.within(transaction, null)));
      database.deadline().check();
    } catch (RuntimeException e) {
      transaction.giveUp(database.deadline());
      throw e instanceof Failure failure ? failure.adding("Nothing was changed.") : e;
    }
    if (database.rehearsal() != null) {
      transaction.giveUp(database.deadline());
      return result;
    }
    try {
      transaction.commit(database.deadline());
    } catch (Failure e) {
      transaction.abortLater();
      throw e;
    }
    return result;
  }

  /** The database as this scope sees it, its own writes included. */
  public Database database() {
    return database;
  }

  /** How many documents this scope has written so far. */
  public long changed() {
    return changed;
  }

  /** One outcome for each document, in order. So too for the other document writes. */
  public List<Written> insert(
      String collection, List<? extends JsonNode> documents, DocumentOptions options) {
    Request request =
        documents("POST", collection, options).parameter("returnNew", options.returnNew());
    if (!options.overwriteMode().equals("conflict")) {
      merging(request, options).parameter("overwriteMode", options.overwriteMode());
    }
    boolean merges = options.overwriteMode().equals("update");
    return SchemaFailures.explain(
        database,
        collection,
        documents,
        send(collection, request, documents),
        merges ? options : null);
  }

  /** Each patch names its document by {@code _key}. */
  public List<Written> update(
      String collection, List<? extends JsonNode> patches, DocumentOptions options) {
    List<Written> outcomes =
        send(
            collection,
            merging(conditional("PATCH", collection, options), options)
                .parameter("returnNew", options.returnNew()),
            patches);
    return SchemaFailures.explain(database, collection, patches, outcomes, options);
  }

  public List<Written> replace(
      String collection, List<? extends JsonNode> documents, DocumentOptions options) {
    List<Written> outcomes =
        send(
            collection,
            conditional("PUT", collection, options).parameter("returnNew", options.returnNew()),
            documents);
    return SchemaFailures.explain(database, collection, documents, outcomes, null);
  }

  /** Each selector is a key, or an object with {@code _key} and perhaps {@code _rev}. */
  public List<Written> remove(
      String collection, List<? extends JsonNode> selectors, DocumentOptions options) {
    return send(collection, conditional("DELETE", collection, options), selectors);
  }

  /**
   * Inserts through a named graph, which checks that both vertices exist and fit the edge
   * definition.
   */
  public Written insertEdge(String graph, String collection, ObjectNode edge) {
    Request request =
        Request.post(
            "_api",
            "gharial",
            Names.checked("graph", graph),
            "edge",
            Names.checked("collection", collection));
    Written written;
    try {
      written = new Written(send(request.body(edge)).path("edge"));
    } catch (Failure e) {
      throw SchemaFailures.explain(database, collection, edge, e);
    }
    count(List.of(collection), 1);
    return written;
  }

  public void truncate(String collection) {
    long count =
        database
            .read(collection, Request.get("_api", "collection", collection, "count"))
            .path("count")
            .asLong();
    send(Request.put("_api", "collection", collection, "truncate"));
    count(List.of(collection), count);
  }

  /** Runs a query that may write. It never streams, since an abandoned stream loses its writes. */
  public QueryResult query(Query query, int maxRows) {
    Set<String> written =
        database.rehearsal() == null ? Set.of() : database.classify(query).written();
    OpenTransactions.Turn turn = database.turn();
    if (turn != null) {
      turn.uses(QueryRules.needs(database.outline(query)));
    }
    QueryResult result;
    try {
      result = database.run(query, maxRows, true);
    } catch (Failure e) {
      throw SchemaFailures.explain(database, query, e);
    }
    count(written, result.extra().at("/stats/writesExecuted").asLong());
    return result;
  }

  private void count(Collection<String> collections, long documents) {
    changed += documents;
    Rehearsal rehearsal = database.rehearsal();
    if (rehearsal != null) {
      rehearsal.count(collections, documents);
    }
  }

  private static Request documents(String method, String collection, DocumentOptions options) {
    return Request.of(method, "_api", "document", Names.checked("collection", collection))
        .parameter("returnOld", options.returnOld());
  }

  private static Request conditional(String method, String collection, DocumentOptions options) {
    return documents(method, collection, options).parameter("ignoreRevs", false);
  }

  private static Request merging(Request request, DocumentOptions options) {
    return request
        .parameter("keepNull", options.keepNull())
        .parameter("mergeObjects", options.mergeObjects());
  }

  private List<Written> send(String collection, Request request, List<? extends JsonNode> items) {
    if (items.isEmpty()) {
      return List.of();
    }
    List<Written> outcomes =
        send(request.body(Json.array(items))).valueStream().map(Written::new).toList();
    count(List.of(collection), outcomes.stream().filter(outcome -> !outcome.failed()).count());
    return outcomes;
  }

  private JsonNode send(Request request) {
    database.check(request);
    OpenTransactions.Turn turn = database.turn();
    if (turn != null) {
      turn.uses(RouteRules.rightsToWrite(request));
    }
    if (database.isInTransaction()) {
      request.inTransaction(database.transactionId()).harmlessOnce();
    }
    return database.client().json(database.name(), request, database.deadline());
  }
}
