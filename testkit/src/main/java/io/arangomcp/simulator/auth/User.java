package io.arangomcp.simulator.auth;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.Json;
import java.util.Comparator;
import java.util.stream.Stream;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * An account. {@code grants} is keyed by a database name or by {@code database/collection}, where
 * either part may be the wildcard; neither kind of name can hold a slash.
 */
public record User(
    String name,
    String password,
    boolean active,
    JsonNode extra,
    PMap<String, Grant> grants,
    PMap<Long, AccessToken> tokens) {

  /** Stands in for the password until {@code validUntil}, in seconds since the epoch. */
  public record AccessToken(long id, String name, String secret, long createdAt, long validUntil) {}

  public static User create(String name, String password) {
    return new User(name, password, true, Json.object(), TreePMap.empty(), TreePMap.empty());
  }

  public User withAccount(String newPassword, boolean newActive, JsonNode newExtra) {
    return new User(name, newPassword, newActive, newExtra, grants, tokens);
  }

  public User withGrants(PMap<String, Grant> newGrants) {
    return new User(name, password, active, extra, newGrants, tokens);
  }

  public User withTokens(PMap<Long, AccessToken> newTokens) {
    return new User(name, password, active, extra, grants, newTokens);
  }

  public User granted(String target, Grant grant) {
    return withGrants(grants.plus(target, grant));
  }

  /** The effective level, by the manual's "Permission Resolution". */
  public Grant level(String database) {
    return grants.getOrDefault(database, highest("*", "_system"));
  }

  public Grant level(String database, String collection) {
    Grant onDatabase = level(database);
    if (onDatabase == Grant.NONE) {
      return Grant.NONE;
    }
    if (collection.startsWith("_")) {
      return switch (collection) {
        case "_users" -> database.equals("_system") ? Grant.NONE : onDatabase;
        case "_queues" -> Grant.RO;
        case "_frontend" -> Grant.RW;
        default -> onDatabase;
      };
    }
    return grants.getOrDefault(
        database + "/" + collection, highest(database + "/*", "*/*", "*", database, "_system"));
  }

  private Grant highest(String... targets) {
    return Stream.of(targets)
        .map(target -> grants.getOrDefault(target, Grant.NONE))
        .max(Comparator.naturalOrder())
        .orElseThrow();
  }
}
