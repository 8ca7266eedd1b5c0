package io.arangomcp.access.aql;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import java.time.Duration;

/**
 * The only maker of a {@link CheckedQuery}. A tool's own AQL passes here as a user's does.
 *
 * <p>It guarantees that a checked query names no system or hidden collection, needs no right that
 * the caller lacks, and leaves a collection's schema in force. It goes by ArangoDB's parse, so
 * neither comments nor spelling hide anything. What a query can only reach as it runs is left to
 * ArangoDB: the query then runs in a fence. It does not judge whether a query is wise or cheap.
 */
public final class QueryGuard {
  private final Outlines outlines;
  private final Channel channel;

  public QueryGuard(Outlines outlines, Channel channel) {
    this.outlines = outlines;
    this.channel = channel;
  }

  /** The guard of the same call, on another of its channels. */
  public QueryGuard on(Channel other) {
    return new QueryGuard(outlines, other);
  }

  public Channel channel() {
    return channel;
  }

  public CheckedQuery check(Query query) {
    QueryOutline outline = outline(query.text());
    Classification effects = outline.classify(query.bindVars());
    Rights rights = channel.rights();
    effects.requireValidation();
    requireVisible(effects, rights.narrowed());
    rights.require(effects.needs().toArray(Right[]::new));
    boolean probes = rights.hidesCollections() && !outline.computedNames().isEmpty();
    return new CheckedQuery(
        channel,
        query,
        probes ? ComputedNames.guarded(query, effects, this) : query,
        effects,
        outline);
  }

  private void requireVisible(Classification query, boolean mustBeSeenInto) {
    Rights rights = channel.rights();
    rights.require(Right.READ);
    if (mustBeSeenInto && query.runsUnseenCode()) {
      throw Rights.denied("a query may not call user functions, CALL, APPLY or V8");
    }
    rights.requireAllVisible(query.collections());
    query.requireUserCollections();
    if (rights.hidesCollections() && query.readsCatalog()) {
      throw Rights.denied(
          "a query may not call COLLECTIONS(), nor give COLLECTION_COUNT(), SCHEMA_GET() or SHARD_ID() a computed name; list-collections shows what you may use");
    }
  }

  /** What the query would do. It refuses nothing, and nothing can be run with it. */
  public Classification classify(Query query) {
    return outline(query.text()).classify(query.bindVars());
  }

  /** A plan is only a description, so it needs no right to write. */
  public JsonNode explain(Query query) {
    requireVisible(classify(query), channel.rights().hidesCollections());
    return channel.explain(
        Json.object(
            "query", query.text(), "bindVars", query.bindVars(), "options", query.options()));
  }

  /** ArangoDB's parse of the text: {@code collections}, {@code bindVars} and {@code ast}. */
  public JsonNode parse(String text) {
    return channel.json(Request.post("_api", "query").body(Json.object("query", text)).harmless());
  }

  /** How long the query may run. */
  public Duration runtime(Query query) {
    return query.runtimeUnder(channel.settings());
  }

  QueryOutline outline(String text) {
    channel.rights().requireDatabase();
    return outlines.of(channel, text, this::parse);
  }
}
