package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where every data write runs. It checks each against the access rules and the call's {@link
 * WriteTerms}, and notes what it changed. A write by key can be shown in a preview and undone; a
 * query's writes can only be counted. {@link ScopeRunner} commits or aborts.
 */
public final class WriteScope {
  private final Database database;
  private final WriteTerms terms;
  private final Changes changes;

  WriteScope(Database database, Changes changes) {
    this.terms = database.terms().within(changes);
    this.database = database.under(terms);
    this.changes = changes;
  }

  /** The database as this scope sees it, its own writes included. */
  public Database database() {
    return database;
  }

  /** How many documents its transaction has changed so far. */
  public long changed() {
    return changes.total();
  }

  /** One outcome for each document, in order. So too for the other document writes. */
  public List<Written> insert(
      String collection, List<? extends JsonNode> documents, DocumentOptions options) {
    Request request = documents("POST", collection);
    if (!options.overwriteMode().equals("conflict")) {
      merging(request, options).parameter("overwriteMode", options.overwriteMode());
    }
    boolean merges = options.overwriteMode().equals("update");
    return SchemaFailures.explain(
        database,
        collection,
        documents,
        send(collection, request, documents, options),
        merges ? options : null);
  }

  /** Each patch names its document by {@code _key}. */
  public List<Written> update(
      String collection, List<? extends JsonNode> patches, DocumentOptions options) {
    List<Written> outcomes =
        send(collection, merging(conditional("PATCH", collection), options), patches, options);
    return SchemaFailures.explain(database, collection, patches, outcomes, options);
  }

  public List<Written> replace(
      String collection, List<? extends JsonNode> documents, DocumentOptions options) {
    List<Written> outcomes = send(collection, conditional("PUT", collection), documents, options);
    return SchemaFailures.explain(database, collection, documents, outcomes, null);
  }

  /** Each selector is a key, or an object with {@code _key} and perhaps {@code _rev}. */
  public List<Written> remove(
      String collection, List<? extends JsonNode> selectors, DocumentOptions options) {
    return send(collection, conditional("DELETE", collection), selectors, options);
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
    try {
      return new Written(writeInGraph(request.body(edge)).path("edge"));
    } catch (Failure e) {
      throw SchemaFailures.explain(database, collection, edge, e);
    }
  }

  /** Sends a request that inserts, updates or replaces one vertex or edge of a named graph. */
  public JsonNode writeInGraph(Request request) {
    check(request);
    boolean wantsOld = request.hasOtherThan("returnOld", "false");
    boolean wantsNew = request.hasOtherThan("returnNew", "false");
    if (!request.method().equals("POST")) {
      request.parameter("returnOld", true);
    }
    ObjectNode answer = (ObjectNode) send(request.parameter("returnNew", wantsNew || isWatched()));
    JsonNode header = answer.path(request.segment(3));
    note(request.segment(4), false, header, answer.get("old"), answer.get("new"));
    handOver(answer, "old", wantsOld);
    handOver(answer, "new", wantsNew);
    requireWithinCap();
    return answer;
  }

  public void truncate(String collection) {
    Request request =
        Request.put("_api", "collection", Names.checked("collection", collection), "truncate");
    check(request);
    ObjectNode loss = Losses.of(database, request).orElseThrow();
    long count = loss.path("documents").asLong();
    terms.requireWithinCap(changes.total() + count);
    Rehearsal rehearsal = terms.rehearsal();
    if (rehearsal == null) {
      terms.requireApproved(loss, changes);
    } else if (rehearsal.isPreview()) {
      throw rehearsal.stopBefore(database, loss, changes);
    }
    send(request);
    changes.count(List.of(collection), count, "it truncated a collection");
  }

  /** Runs a query that may write. It never streams, since an abandoned stream loses its writes. */
  public QueryResult query(Query query, int maxRows) {
    Set<String> written = isWatched() || terms.areStrict() ? examine(query) : Set.of();
    QueryResult result;
    try {
      result = database.cursors().write(query, maxRows);
    } catch (Failure e) {
      throw SchemaFailures.explain(database, query, e);
    }
    changes.count(
        written,
        result.extra().at("/stats/writesExecuted").asLong(),
        "ArangoDB does not say which documents a query changes");
    requireWithinCap();
    return result;
  }

  /** Gives the collections that the query writes. */
  private Set<String> examine(Query query) {
    Classification classification = database.classify(query);
    OpenTransactions.Turn turn = database.turn();
    if (turn != null) {
      turn.uses(QueryRules.needs(classification));
    }
    // Without collections of its own to write, a user function can write none.
    if (classification.runsUnseenCode() && (turn != null || !classification.written().isEmpty())) {
      if (terms.cap() != WriteTerms.NO_CAP) {
        throw new Failure(
            FailureCode.AQL_POLICY_DENIED,
            "The query was not run: what a user function writes cannot be counted, and changes are capped.");
      }
      changes.cannotBeUndone("it ran a user function");
    }
    return classification.written();
  }

  /**
   * Runs an operation of ours, which writes through queries but says itself which documents it
   * changed, so that it can be previewed and undone. The cap counts those, when the scope ends,
   * since its queries may write one document several times.
   *
   * @param report takes the report out of the result; see {@link Changes#addReported}
   */
  public <T> T reporting(Function<WriteScope, T> work, Function<T, JsonNode> report) {
    Changes counted = new Changes();
    T result = work.apply(new WriteScope(database.under(terms.uncapped()), counted));
    JsonNode documents = report.apply(result);
    if (documents.isArray()) {
      changes.addReported(documents);
      OwnKeys.afterReport(database, changes);
    } else {
      changes.addAll(counted);
    }
    return result;
  }

  Changes changes() {
    return changes;
  }

  /** Whether someone may be shown these writes before they are committed. */
  private boolean isWatched() {
    return terms.rehearsal() != null || database.turn() != null;
  }

  private void requireWithinCap() {
    terms.requireWithinCap(changes.total());
  }

  private static Request documents(String method, String collection) {
    return Request.of(method, "_api", "document", Names.checked("collection", collection));
  }

  private static Request conditional(String method, String collection) {
    return documents(method, collection).parameter("ignoreRevs", false);
  }

  private static Request merging(Request request, DocumentOptions options) {
    return request
        .parameter("keepNull", options.keepNull())
        .parameter("mergeObjects", options.mergeObjects());
  }

  private List<Written> send(
      String collection, Request request, List<? extends JsonNode> items, DocumentOptions options) {
    if (items.isEmpty()) {
      return List.of();
    }
    check(request);
    boolean removes = request.method().equals("DELETE");
    // Only the new document tells an insert that was ignored from one that was made.
    boolean mayIgnore = request.parameter("overwriteMode").orElse("").equals("ignore");
    options.others().forEach(request::parameter);
    request.parameter("returnOld", true);
    if (!removes) {
      request.parameter("returnNew", options.returnNew() || mayIgnore || isWatched());
    }
    List<Written> outcomes =
        send(request.body(Json.array(items))).valueStream().map(Written::new).toList();
    for (Written outcome : outcomes) {
      if (!outcome.failed() && outcome.reply() instanceof ObjectNode reply) {
        // A write that does not raise its versionAttribute succeeds, and changes nothing.
        boolean outdated = !removes && reply.path("_rev").equals(reply.at("/old/_rev"));
        if (!outdated && (!mayIgnore || reply.hasNonNull("new"))) {
          note(collection, removes, reply, reply.get("old"), reply.get("new"));
        }
        handOver(reply, "old", options.returnOld());
        handOver(reply, "new", options.returnNew());
      }
    }
    SilentShards.requireNone(outcomes, database.isInTransaction(), changes);
    if (removes && outcomes.stream().anyMatch(outcome -> !outcome.failed())) {
      OwnKeys.afterRemoval(database, collection, changes);
    }
    requireWithinCap();
    return outcomes;
  }

  private void note(
      String collection,
      boolean removed,
      JsonNode header,
      @Nullable JsonNode before,
      @Nullable JsonNode after) {

    JsonNode earlier = before == null || before.isNull() ? null : before;
    changes.add(
        new DocumentChange(
            collection,
            header.path("_key").asText(),
            earlier == null ? null : earlier.path("_rev").asText(),
            removed ? null : header.path("_rev").asText(),
            earlier,
            null),
        after);
  }

  /** The tool gets a copy of what it asked for, and only the header if its caller may not read. */
  private void handOver(ObjectNode reply, String version, boolean asked) {
    if (reply.remove(version) instanceof ObjectNode document && asked) {
      ObjectNode copy = document.deepCopy();
      reply.set(
          version, database.rights().has(Right.READ) ? copy : copy.retain("_id", "_key", "_rev"));
    }
  }

  private void check(Request request) {
    database.check(request);
    OpenTransactions.Turn turn = database.turn();
    if (turn != null) {
      turn.uses(RouteRules.rightsToWrite(request));
    }
  }

  private JsonNode send(Request request) {
    if (database.isInTransaction()) {
      request.inTransaction(database.transactionId()).harmlessOnce();
    }
    return database.client().json(database.name(), request, database.deadline());
  }
}
