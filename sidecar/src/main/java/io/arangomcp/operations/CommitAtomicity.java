package io.arangomcp.operations;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.access.Database;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import java.time.Duration;

/** Whether a commit in a database is atomic as a whole, or only on each DB-Server. */
final class CommitAtomicity {
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(10);
  private static final String NOTE =
      "This database is sharded: a commit is atomic on each DB-Server, not across them, so a server that fails during it can leave a part applied.";

  private final Lazy<Cache<String, Boolean>> sharded =
      new Lazy<>(
          () ->
              Caffeine.newBuilder()
                  .maximumSize(1000)
                  .expireAfterWrite(REMEMBERED_FOR)
                  .executor(Runnable::run)
                  .build());

  /** The fields for {@code meta}: none where commits are atomic. */
  ObjectNode meta(Database database) {
    Boolean known = sharded.get().getIfPresent(database.name());
    if (known == null) {
      // Only a cluster reports sharding, and "single" is a OneShard database.
      JsonNode sharding =
          database.inspect(Request.get("_api", "database", "current")).at("/result/sharding");
      known = sharding.isTextual() && !sharding.asText().equals("single");
      sharded.get().put(database.name(), known);
    }
    return known ? Json.object("atomicity", "per_server", "atomicity_note", NOTE) : Json.object();
  }
}
