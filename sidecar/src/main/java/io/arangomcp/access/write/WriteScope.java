package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.aql.CheckedQuery;
import io.arangomcp.access.aql.Classification;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.aql.QueryGuard;
import io.arangomcp.access.aql.QueryResult;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.channel.RouteRules;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Right;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where every data write runs, always inside a transaction. It holds each write to the call's
 * {@link WriteTerms}, and notes each document before and after, so that it can be previewed and
 * undone. {@link Writer} commits or aborts.
 */
public final class WriteScope {
  private final Writer writer;
  private final Channel channel;
  private final WriteTerms terms;
  private final Changes changes;

  WriteScope(Writer writer, Changes changes) {
    this.writer = writer;
    this.channel = writer.channel();
    this.terms = writer.terms();
    this.changes = changes;
  }

  /** The call's writer as this scope has it, seeing its writes and adding to them. */
  public Writer writer() {
    return writer;
  }

  public QueryGuard aql() {
    return writer.guard();
  }

  /** All that its transaction has changed so far. */
  public Changes changes() {
    return changes;
  }

  /** One outcome for each document, in order. So too for the other document writes. */
  public List<Written> insert(
      CollectionName collection, List<? extends JsonNode> documents, DocumentOptions options) {
    Request request = Request.post("_api", "document", collection);
    if (!options.overwriteMode().equals("conflict")) {
      merging(request, options).parameter("overwriteMode", options.overwriteMode());
    }
    List<Written> outcomes = send(collection, request, documents, options);
    return SchemaFailures.explain(
        channel,
        collection,
        documents,
        outcomes,
        options.overwriteMode().equals("update") ? options : null);
  }

  /** Each patch names its document by {@code _key}. */
  public List<Written> update(
      CollectionName collection, List<? extends JsonNode> patches, DocumentOptions options) {
    List<Written> outcomes =
        send(collection, merging(conditional("PATCH", collection), options), patches, options);
    return SchemaFailures.explain(channel, collection, patches, outcomes, options);
  }

  public List<Written> replace(
      CollectionName collection, List<? extends JsonNode> documents, DocumentOptions options) {
    List<Written> outcomes = send(collection, conditional("PUT", collection), documents, options);
    return SchemaFailures.explain(channel, collection, documents, outcomes, null);
  }

  /** Each selector is a key, or an object with {@code _key} and perhaps {@code _rev}. */
  public List<Written> remove(
      CollectionName collection, List<? extends JsonNode> selectors, DocumentOptions options) {
    return send(collection, conditional("DELETE", collection), selectors, options);
  }

  /**
   * Sends a request that inserts, updates or replaces one vertex or edge of a named graph, which
   * checks that an edge's ends exist and fit its definition.
   */
  public JsonNode writeInGraph(Request request) {
    CollectionName collection = channel.rights().collection(request.segment(4));
    boolean wantsOld = request.hasOtherThan("returnOld", "false");
    boolean wantsNew = request.hasOtherThan("returnNew", "false");
    begin(request);
    if (!request.method().equals("POST")) {
      request.parameter("returnOld", true);
    }
    ObjectNode answer;
    try {
      answer = (ObjectNode) channel.writeData(request.parameter("returnNew", true));
    } catch (Failure e) {
      throw request.method().equals("PATCH")
          ? e
          : SchemaFailures.explain(channel, collection, request.json(), e);
    }
    note(collection, answer.path("old"), answer.path("new"));
    handOver(answer, "old", wantsOld);
    handOver(answer, "new", wantsNew);
    return answer;
  }

  public void truncate(CollectionName collection) {
    Request request = Request.put("_api", "collection", collection, "truncate");
    begin(request);
    Loss loss = Loss.of(channel, request).orElseThrow();
    terms.requireWithinCap(changes.total() + loss.documents());
    Optional<Rehearsal> preview = terms.rehearsal().filter(Rehearsal::isPreview);
    if (preview.isPresent()) {
      throw preview.get().stopBefore(channel.rights(), loss, changes);
    }
    terms.requireApproved(loss, changes);
    channel.writeData(request);
    changes.count(
        List.of(collection.toString()), loss.documents(), true, "it truncated a collection");
  }

  /** Runs a query that may write to its end, and keeps at most {@code maxRows} of its rows. */
  public QueryResult query(CheckedQuery query, int maxRows) {
    Classification effects = query.effects();
    channel.requireWritable();
    writer.requireRehearsable(effects);
    begin(effects.needs(), query.query());
    // Without collections of its own to write, a user function can write none.
    if (effects.runsUnseenCode()
        && (terms.mode() instanceof WriteMode.Join || !effects.written().isEmpty())) {
      if (terms.cap() != WriteTerms.NO_CAP) {
        throw new Failure(
            FailureCode.AQL_POLICY_DENIED,
            "The query was not run: what a user function writes cannot be counted, and changes are capped.");
      }
      changes.cannotBeUndone("it ran a user function");
    }
    try {
      if (!terms.watchDocuments() || effects.written().isEmpty()) {
        return unseen(query, maxRows, "undo is switched off");
      }
      return TextCapture.of(query, aql())
          .map(capture -> capture.run(this, maxRows))
          .orElseGet(() -> RevisionScan.run(this, query, maxRows));
    } catch (Failure e) {
      if (!failedBeforeWriting(query, e)) {
        changes.loseTrack();
      }
      throw SchemaFailures.explain(aql(), query.query(), e);
    }
  }

  /**
   * ArangoDB keeps what a failed query has written, and a script may catch the error and commit.
   * Only a query without a loop, whose one write was refused, is known to have written nothing.
   */
  private static boolean failedBeforeWriting(CheckedQuery query, Failure failure) {
    List<String> parts =
        query.statements().valueStream().map(part -> part.path("type").asText()).toList();
    List<String> others =
        parts.stream().filter(part -> !Set.of("let", "return").contains(part)).toList();
    return others.size() == 1
        && query.effects().written().size() == 1
        && query.effects().mutationNodes().equals(others)
        && (failure.errorNumber() / 100 == 12
            || failure.errorNumber() == ErrorNumbers.VALIDATION_FAILED);
  }

  /** Runs a query whose writes are only counted. */
  QueryResult unseen(CheckedQuery query, int maxRows, String why) {
    QueryResult result = query.finish(channel, maxRows);
    countUnseen(query, result.extra().at("/stats/writesExecuted").asLong(), why);
    return result;
  }

  void countUnseen(CheckedQuery query, long writes, String why) {
    Classification effects = query.effects();
    changes.count(effects.written(), writes, !effects.needs().equals(Set.of(Right.INSERT)), why);
    requireWithinCap();
  }

  /** Notes a document's change. Of the two, one that is no object stands for no document. */
  void note(CollectionName collection, JsonNode before, JsonNode after) {
    // ArangoDB keeps the revision where a write was passed over, or changed nothing.
    if (before.path("_rev").equals(after.path("_rev"))) {
      return;
    }
    note(DocumentChange.between(collection, before, after), after);
  }

  void note(DocumentChange change, JsonNode after) {
    changes.add(change, after.isObject() ? after : null);
    if (change.kind() == DocumentChange.Kind.REMOVED) {
      OwnKeys.afterRemoval(channel, channel.rights().collection(change.collection()), changes);
    }
  }

  void requireWithinCap() {
    terms.requireWithinCap(changes.total());
  }

  private static Request conditional(String method, CollectionName collection) {
    return Request.of(method, "_api", "document", collection).parameter("ignoreRevs", false);
  }

  private static Request merging(Request request, DocumentOptions options) {
    return request
        .parameter("keepNull", options.keepNull())
        .parameter("mergeObjects", options.mergeObjects());
  }

  private List<Written> send(
      CollectionName collection,
      Request request,
      List<? extends JsonNode> items,
      DocumentOptions options) {
    if (items.isEmpty()) {
      return List.of();
    }
    begin(request);
    options.others().forEach(request::parameter);
    request
        .parameter("returnOld", true)
        .parameter("returnNew", request.method().equals("DELETE") ? null : true);
    List<Written> outcomes =
        channel.writeData(request.body(Json.array(items))).valueStream().map(Written::new).toList();
    // A coordinator lists the documents of a silent shard as errors, though it may have written
    // them.
    long unanswered =
        outcomes.stream()
            .filter(each -> ErrorNumbers.isAnswerLostInCluster(each.errorNumber()))
            .count();
    if (unanswered > 0) {
      throw new Failure(
          FailureCode.DATABASE_UNREACHABLE,
          "A shard gave no answer for %d of %d documents.".formatted(unanswered, outcomes.size()));
    }
    for (Written outcome : outcomes) {
      if (!outcome.failed() && outcome.reply() instanceof ObjectNode reply) {
        note(collection, reply.path("old"), reply.path("new"));
        handOver(reply, "old", options.returnOld());
        handOver(reply, "new", options.returnNew());
      }
    }
    requireWithinCap();
    return outcomes;
  }

  /** The tool gets a copy of what it asked for, and only the header if its caller may not read. */
  private void handOver(ObjectNode reply, String version, boolean asked) {
    if (reply.remove(version) instanceof ObjectNode document && asked) {
      ObjectNode copy = document.deepCopy();
      reply.set(
          version, channel.rights().has(Right.READ) ? copy : copy.retain("_id", "_key", "_rev"));
    }
  }

  /** The request is judged as the tool made it, before the capture asks for more. */
  private void begin(Request request) {
    channel.check(request);
    begin(RouteRules.rightsToWrite(request), null);
  }

  private void begin(Collection<Right> rights, @Nullable Query query) {
    if (terms.mode() instanceof WriteMode.Join join) {
      join.uses(rights);
      changes.steps().begin(terms.tool(), query);
    }
  }
}
