package io.arangomcp.access;

import io.arangomcp.access.rules.Right;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The access rules as they apply to AQL, a tool's own as much as a user's.
 *
 * <p>What the text and bind variables name is checked here. What a query can only reach as it runs
 * is left to ArangoDB: the query runs in a transaction that declares the visible collections and
 * allows no others. The few functions that look past a transaction's collections are refused.
 */
final class QueryRules {
  private static final Pattern LACKS_WITH = Pattern.compile("traversal: '(.+)'\\. please add");

  private QueryRules() {}

  static void check(Rights rights, Classification query) {
    rights.require(Right.READ);
    if (query.runsUnseenCode()) {
      throw Rights.denied("a query may not call user functions, CALL, APPLY or V8");
    }
    requireVisible(rights, query.collections());
    query.written().forEach(rights::requireWritable);
    rights.require(needs(query).toArray(Right[]::new));
    if (rights.hidesCollections() && query.readsCatalog()) {
      throw Rights.denied(
          "a query may not call COLLECTIONS(), nor give COLLECTION_COUNT(), SCHEMA_GET() or SHARD_ID() a computed name; list-collections shows what you may use");
    }
  }

  /** The refusal names none, since it may be one that the query only reaches through a view. */
  static void requireVisible(Rights rights, Collection<String> collections) {
    if (!collections.stream().allMatch(rights::sees)) {
      throw Rights.denied(
          "the query uses a collection that is not available to you; list-collections shows those that are");
    }
  }

  /** The rights to write that the query may use. */
  static Set<Right> needs(Classification query) {
    if (query.runsUnseenCode()) {
      return EnumSet.of(Right.INSERT, Right.UPDATE, Right.DELETE);
    }
    Set<Right> needed = EnumSet.noneOf(Right.class);
    for (String write : query.mutationNodes()) {
      switch (write) {
        case "insert" -> needed.add(Right.INSERT);
        case "update", "replace" -> needed.add(Right.UPDATE);
        case "remove" -> needed.add(Right.DELETE);
        default -> needed.addAll(Set.of(Right.INSERT, Right.UPDATE));
      }
    }
    if (query.overwrites()) {
      needed.add(Right.UPDATE);
    }
    return needed;
  }

  /** ArangoDB's refusal of an undeclared read names the collection, so it is put in our words. */
  static Failure explain(Rights rights, Failure failure, boolean fenced) {
    if (!reachedTooFar(rights, failure)) {
      return failure;
    }
    if (rights.hidesCollections()) {
      return Rights.denied(
          "the call reached a collection that is not available to you, or that its transaction may not read");
    }
    return fenced
        ? new Failure(
            FailureCode.AQL_POLICY_DENIED,
            "The query was stopped: it reached a system collection as it ran.")
        : failure;
  }

  private static boolean reachedTooFar(Rights rights, Failure failure) {
    if (failure.errorNumber() == ErrorNumbers.COLLECTION_NOT_IN_WITH) {
      // A traversal can be refused this way first. Of a usable collection, that is good advice.
      Matcher named = LACKS_WITH.matcher(failure.getMessage());
      return named.find() && (named.group(1).startsWith("_") || !rights.sees(named.group(1)));
    }
    return failure.errorNumber() == ErrorNumbers.UNREGISTERED_COLLECTION
        && !failure.getMessage().contains("[write]");
  }
}
