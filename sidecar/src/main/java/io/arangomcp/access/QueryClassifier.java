package io.arangomcp.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.common.Lazy;
import io.arangomcp.config.Login;
import java.time.Duration;

/**
 * Asks ArangoDB to parse a query, and remembers the answer so that a repeated query costs no
 * request.
 */
final class QueryClassifier {
  /** A text always has the same tree, but the collections behind a view can change. */
  private static final Duration REMEMBERED_FOR = Duration.ofSeconds(10);

  private static final long REMEMBERED_CHARACTERS = 500_000;

  private record Key(Login login, String database, String text) {}

  private final Lazy<Cache<Key, QueryOutline>> outlines =
      new Lazy<>(
          () ->
              Caffeine.newBuilder()
                  .expireAfterWrite(REMEMBERED_FOR)
                  .maximumWeight(REMEMBERED_CHARACTERS)
                  .<Key, QueryOutline>weigher((key, _) -> key.text().length() + 200)
                  .executor(Runnable::run)
                  .build());

  Classification classify(Database database, Query query) {
    Key key = new Key(database.caller().login(), database.name(), query.text());
    QueryOutline outline = outlines.get().getIfPresent(key);
    if (outline == null) {
      outline = new QueryOutline(database.parse(query.text()));
      outlines.get().put(key, outline);
    }
    return outline.classify(query.bindVars());
  }
}
