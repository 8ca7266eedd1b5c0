package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.ArangoClient;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Reply;
import io.arangomcp.arango.Request;
import io.arangomcp.arango.ServerTransaction;
import io.arangomcp.arango.ServerVersion;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.config.LimitSettings;
import io.arangomcp.identity.Caller;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One database as one call may use it.
 *
 * <p>Every method names the kind of access and the collection concerned, and all requests leave
 * through this class, its {@link Cursors}, its {@link ServerCode} or its {@link WriteScope}. So a
 * call of class read cannot write whatever its tool does, reads join the call's transaction, and no
 * query runs without a time and memory limit.
 */
public final class Database {
  private final Databases shared;
  private final Caller caller;
  private final String name;
  private final Deadline deadline;
  private final boolean writable;
  private final Rights rights;
  private final @Nullable ServerTransaction transaction;

  /** Set when the transaction is the caller's own, which outlives this call. */
  private final OpenTransactions.@Nullable Turn turn;

  private final WriteTerms terms;

  Database(
      Databases shared,
      Caller caller,
      String name,
      Deadline deadline,
      boolean writable,
      @Nullable ServerTransaction transaction,
      OpenTransactions.@Nullable Turn turn,
      WriteTerms terms) {
    this.shared = shared;
    this.caller = caller;
    this.name = name;
    this.deadline = deadline;
    this.writable = writable;
    this.rights = rightsIn(name);
    this.transaction = transaction;
    this.turn = turn;
    this.terms = terms;
  }

  public String name() {
    return name;
  }

  public Caller caller() {
    return caller;
  }

  public Deadline deadline() {
    return deadline;
  }

  /** What the access rules leave the caller here. They are enforced whether or not a tool asks. */
  public Rights rights() {
    return rights;
  }

  boolean isDefault() {
    return name.equals(shared.defaultName());
  }

  public boolean isWritable() {
    return writable;
  }

  public boolean isInTransaction() {
    return transaction != null;
  }

  public ServerVersion version() {
    return client().version(name, deadline);
  }

  /** Another database, for the same call and outside any transaction. */
  public Database other(String otherName) {
    return shared.open(caller, otherName, deadline, writable, terms.within(null));
  }

  /** This database, in the same transaction, refusing every write. */
  public Database readOnly() {
    return new Database(shared, caller, name, deadline, false, transaction, turn, terms);
  }

  /** This database, with a time limit that is no longer than this. */
  public Database limitedTo(Duration time) {
    return new Database(
        shared, caller, name, deadline.atMost(time), writable, transaction, turn, terms);
  }

  /** This database, where every write is counted and aborted, and refused if it could not be. */
  public Database rehearsing(Rehearsal counts) {
    if (transaction != null) {
      throw Failure.ofTool(
          "A rehearsal ends in an abort, so it cannot run in an open transaction. Nothing was run.");
    }
    return under(terms.rehearsing(counts));
  }

  public boolean isRehearsing() {
    return terms.rehearsal() != null;
  }

  /**
   * Whether changes are capped, previewed or approved, and so must all be made before any is
   * committed.
   */
  public boolean countsChangesFirst() {
    return terms.areStrict();
  }

  /**
   * Adds fields to the preview, if this call is one. A preview shows nothing of the tool's result.
   */
  public void showInPreview(ObjectNode fields) {
    Optional.ofNullable(terms.rehearsal()).ifPresent(rehearsal -> rehearsal.show(fields));
  }

  Database under(WriteTerms other) {
    return new Database(shared, caller, name, deadline, writable, transaction, turn, other);
  }

  /** Reads something that is not about one collection, such as the server's role. */
  public JsonNode inspect(Request request) {
    if (!request.isHarmless()) {
      throw new IllegalArgumentException(
          "A request that may change something cannot be sent as a read.");
    }
    return exchange(request);
  }

  private JsonNode exchange(Request request) {
    check(request);
    JsonNode answer = client().json(name, request, deadline);
    return new Listings(this).filter(request, answer);
  }

  private Reply exchangeWhole(Request request) {
    check(request);
    return new Listings(this).filter(request, client().send(name, request, deadline));
  }

  /** Refuses now what the access rules would refuse when it is sent. */
  public void requirePermitted(Request request) {
    check(request);
  }

  /**
   * The server's OpenAPI document, which it gives to anyone, whatever the status. Before it had a
   * route of its own, the web interface served it.
   */
  public Reply apiDescription() {
    Reply reply = uncheckedClient().send("", Request.get("openapi.json"), deadline);
    Request older = Request.get("_admin", "aardvark", "api", "swagger.json");
    return reply.status() == 200 ? reply : uncheckedClient().send(name, older, deadline);
  }

  void check(Request request) {
    new RouteRules(this, shared.rules, request).check();
  }

  /** As {@link #inspect(Request)}, for an answer that may be an error, or no JSON. */
  public Reply fetch(Request request) {
    if (!request.isHarmless()) {
      throw new IllegalArgumentException(
          "A request that may change something cannot be sent as a read.");
    }
    return exchangeWhole(request);
  }

  /** Reads a collection's definition or figures; these routes know nothing of transactions. */
  public JsonNode inspect(String collection, Request request) {
    Names.checked("collection", collection);
    return inspect(request);
  }

  /** Reads a collection's data, within the call's transaction if it has one. */
  public JsonNode read(String collection, Request request) {
    return inspect(collection, request.inTransaction(transactionId()));
  }

  /** The collections, system ones included, by name. */
  public List<JsonNode> collections() {
    return inspect(Request.get("_api", "collection"))
        .path("result")
        .valueStream()
        .sorted(Comparator.comparing(collection -> collection.path("name").asText()))
        .toList();
  }

  /** The names of all the users' edge collections, or a refusal if the rules hide one. */
  public List<String> edgeCollections() {
    List<String> names =
        client()
            .json(name, Request.get("_api", "collection"), deadline)
            .path("result")
            .valueStream()
            .filter(found -> found.path("type").asInt() == CollectionTypes.EDGE)
            .map(found -> found.path("name").asText())
            .filter(found -> !found.startsWith("_"))
            .toList();
    if (!names.stream().allMatch(rights::sees)) {
      throw Rights.denied("you may not look everywhere for edges, so some could be left dangling");
    }
    return names;
  }

  /** The names of the databases that the caller can use, in order. */
  public List<String> databaseNames() {
    Request request = Request.get("_api", "database", "user");
    Reply reply = uncheckedClient().send(name, request, deadline);
    // The list is most needed when the default database's name is mistyped.
    Reply answer =
        reply.status() == 404 ? uncheckedClient().send("_system", request, deadline) : reply;
    return Json.strings(answer.orThrow().json().path("result")).stream()
        .filter(other -> rightsIn(other).seesDatabase())
        .filter(caller::mayUse)
        .sorted()
        .toList();
  }

  public Optional<JsonNode> document(String collection, String key) {
    // In a body, the keys "." and ".." are as safe as any other.
    Request byKey =
        Request.put("_api", "document", collection)
            .parameter("onlyget", true)
            .body(Json.array().add(key))
            .harmless();
    Written found = new Written(read(collection, byKey).path(0));
    return found.errorNumber() == ErrorNumbers.DOCUMENT_NOT_FOUND
        ? Optional.empty()
        : Optional.of(found.orThrow().reply());
  }

  /**
   * Creates, changes or drops a collection, index, graph, view or analyzer that concerns these
   * collections.
   */
  public JsonNode define(Collection<String> collections, Request request) {
    collections.forEach(collection -> Names.checked("collection", collection));
    return administer(request);
  }

  /** Changes databases, users, backups or the cluster. */
  public JsonNode administer(Request request) {
    requireWritable();
    if (terms.areStrict()) {
      holdToTerms(request);
    }
    if (transaction != null) {
      throw Failure.ofTool(
          "ArangoDB would make this change at once, outside the transaction, so it was not sent.");
    }
    JsonNode answer = MissingDatabase.creatingIfNeeded(this, request, () -> exchange(request));
    if (RouteRules.writesDocuments(request)) {
      serverCode().committed(MissingNode.getInstance());
    } else if (Losses.isDrop(request)) {
      Changes dropped = new Changes();
      dropped.cannotBeUndone(Losses.NOT_KEPT);
      terms.committed(name, dropped);
    }
    return answer;
  }

  /** A change that no scope sees can only be previewed and counted by looking first. */
  private void holdToTerms(Request request) {
    check(request);
    if (terms.cap() != WriteTerms.NO_CAP && RouteRules.writesDocuments(request)) {
      throw Failure.ofTool(
          "This request was not sent: changes are capped, and its changes could not be counted first. Use the document or AQL tools.");
    }
    Optional<ObjectNode> lost = Losses.of(this, request);
    lost.ifPresent(loss -> terms.requireWithinCap(loss.path("documents").asLong()));
    Rehearsal rehearsal = terms.rehearsal();
    if (rehearsal != null) {
      throw lost.map(loss -> rehearsal.stopBefore(this, loss, new Changes()))
          .orElseGet(
              () ->
                  rehearsal.obstruct(
                      RouteRules.writesDocuments(request)
                          ? "it is sent outside any transaction"
                          : "it changes a definition, which no abort could take back"));
    }
    lost.ifPresent(loss -> terms.requireApproved(loss, new Changes()));
  }

  public ServerCode serverCode() {
    return new ServerCode(this);
  }

  /** ArangoDB's parse of the text: {@code collections}, {@code bindVars} and {@code ast}. */
  public JsonNode parse(String text) {
    return inspect(Request.post("_api", "query").body(Json.object("query", text)).harmless());
  }

  /** Any AQL that a user wrote must pass through here before it runs. */
  public Classification classify(Query query) {
    Classification classification = outline(query);
    classification.requireValidation();
    if (rights.narrowed()) {
      QueryRules.check(rights, classification);
    }
    Rehearsal rehearsal = terms.rehearsal();
    if (rehearsal != null) {
      if (rehearsal.isPreview()
          && (classification.runsUnseenCode() || classification.waitsForViews())) {
        throw rehearsal.obstruct(
            classification.waitsForViews()
                ? "an abort would leave a view that is searched with waitForSync inconsistent"
                : classification.reasons().getLast() + ", and no abort could take that back");
      }
      classification.requireReversible();
    }
    if (transaction != null) {
      classification.requireSafeInTransaction();
    }
    return classification;
  }

  /** As {@link #classify}, but it refuses nothing, for a query that will not be run. */
  public Classification outline(Query query) {
    rights.requireDatabase();
    return shared.classifier.classify(this, query);
  }

  public JsonNode explain(Query query) {
    return inspect(
        Request.post("_api", "explain")
            .body(
                Json.object(
                    "query",
                    query.text(),
                    "bindVars",
                    query.bindVars(),
                    "options",
                    query.options()))
            .harmless());
  }

  /**
   * Runs a query known to be read-only to its end on the server, and fetches at most {@code
   * maxRows}.
   */
  public QueryResult query(Query query, int maxRows) {
    return cursors().read(query, maxRows, false);
  }

  /** As {@link #query}. Outside a transaction, it is stopped if it reaches a system collection. */
  public QueryResult queryUserData(Query query, int maxRows) {
    return cursors().read(query, maxRows, true);
  }

  /**
   * Starts a query known to be read-only, which the server runs only as far as rows are fetched.
   *
   * @param lifetime how long the rows may be read for; each fetch has the usual limit of a query
   */
  public RowStream stream(Query query, int batchSize, Duration lifetime) {
    return stream(query, batchSize, lifetime, false);
  }

  /**
   * Streams a user's query until the call's deadline, unless it writes or reaches a system
   * collection.
   */
  public RowStream streamUserQuery(Query query, int batchSize) {
    Classification classification = classify(query);
    classification.requireRead();
    classification.requireUserCollections();
    // The margin lets the call's own limit come first, with the better message.
    Duration lifetime = deadline.remaining().plusSeconds(5);
    return cursors().stream(
        query, batchSize, lifetime, classification.readsByComputedName(), lifetime, lifetime);
  }

  /** With {@code fenced}, ArangoDB stops the query if it reaches a system collection. */
  RowStream stream(Query query, int batchSize, Duration lifetime, boolean fenced) {
    return cursors().stream(
        query, batchSize, lifetime, fenced, runtime(query), configuredRuntime());
  }

  /**
   * Runs writes that stand or fall together, in the call's transaction or else in one of their own.
   */
  public <T> T write(Locks locks, Function<WriteScope, T> work) {
    return ScopeRunner.run(this, locks, Json.object(), true, work);
  }

  /** As above, with more options for a transaction of its own, such as {@code waitForSync}. */
  public <T> T write(Locks locks, ObjectNode options, Function<WriteScope, T> work) {
    return ScopeRunner.run(this, locks, options, true, work);
  }

  /**
   * As {@link #write}, for work that is a single request and so needs no transaction of its own.
   */
  public <T> T writeOnce(Locks locks, Function<WriteScope, T> work) {
    return ScopeRunner.run(this, locks, Json.object(), false, work);
  }

  /**
   * Runs a user's query that may write. It gets a transaction, since alone ArangoDB would commit a
   * large one in parts; but not if it waits for a view, which an abort would ruin.
   */
  public <T> T writeQuery(Classification query, Function<WriteScope, T> work) {
    boolean fitsTransaction = !query.waitsForViews() && !query.runsUnseenCode();
    // A query cannot raise its transaction's lock, and a rehearsal should stall nobody.
    Set<String> exclusive = isRehearsing() ? Set.of() : query.exclusive();
    Locks locks = Locks.of(List.of(), query.written(), exclusive);
    return ScopeRunner.run(this, locks, Json.object(), fitsTransaction, work);
  }

  /** How long the query may run. */
  public Duration runtime(Query query) {
    return query.runtime() == null
        ? configuredRuntime()
        : LimitSettings.queryRuntime(query.runtime());
  }

  Duration configuredRuntime() {
    return shared.settings.get(LimitSettings.QUERY_RUNTIME);
  }

  Cursors cursors() {
    return new Cursors(this, shared.settings);
  }

  void requireWritable() {
    if (!writable) {
      throw Failure.ofTool("This call may only read, so nothing was changed.");
    }
  }

  ServerTransaction begin(Locks locks, ObjectNode options) {
    requireWritable();
    check(locks);
    return rights.hidesCollections()
        ? Fence.begin(this, locks, options)
        : ServerTransaction.begin(
            client(), name, options.set("collections", locks.toJson()), deadline);
  }

  void check(Locks locks) {
    locks.read().forEach(rights::requireVisible);
    for (Set<String> written : List.of(locks.write(), locks.exclusive())) {
      written.forEach(rights::requireWritable);
      if (!written.isEmpty() && !rights.has(Right.UPDATE) && !rights.has(Right.DELETE)) {
        rights.require(Right.INSERT);
      }
    }
  }

  Rights rightsIn(String database) {
    return shared.rules.rights(caller.actor(), database);
  }

  Database within(ServerTransaction joined, OpenTransactions.@Nullable Turn joinedTurn) {
    return new Database(shared, caller, name, deadline, writable, joined, joinedTurn, terms);
  }

  WriteTerms terms() {
    return terms;
  }

  OpenTransactions.@Nullable Turn turn() {
    return turn;
  }

  @Nullable String transactionId() {
    return transaction == null ? null : transaction.id();
  }

  ArangoClient client() {
    caller.requireDatabase(name);
    rights.requireDatabase();
    return uncheckedClient();
  }

  /** For what is not about this database, which may be hidden. */
  ArangoClient uncheckedClient() {
    return shared.client(caller, deadline);
  }
}
