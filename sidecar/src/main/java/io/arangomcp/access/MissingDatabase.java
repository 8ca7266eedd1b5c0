package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A database that does not exist. Its name may be mistyped, so a call is told the nearest one, and
 * only the default database is ever created, by the first write that puts something in it.
 */
public final class MissingDatabase {
  /** Every other write needs something that one of these has made. */
  private static final Set<String> FIRST_WRITES =
      Set.of("_api/collection", "_api/gharial", "_api/view", "_api/analyzer");

  private MissingDatabase() {}

  /** For a write that looks for something before it creates it: there, nothing is found. */
  public static <T> Optional<T> emptyIfMissing(Supplier<Optional<T>> lookUp) {
    try {
      return lookUp.get();
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.DATABASE_NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The failure, with the nearest name that the caller can use if it is about this database. */
  public static Failure explained(Supplier<Database> opened, Failure failure) {
    if (failure.errorNumber() != ErrorNumbers.DATABASE_NOT_FOUND) {
      return failure;
    }
    try {
      Database database = opened.get();
      List<String> names = database.databaseNames();
      String nearest =
          names.contains(database.name()) ? "" : Texts.suggestion(database.name(), names);
      return nearest.isEmpty() ? failure : failure.adding(nearest.strip());
    } catch (Failure noList) {
      return failure;
    }
  }

  /** Sends a write that has passed every check. ArangoDB's refusal proves that it may go again. */
  static JsonNode creatingIfNeeded(Database database, Request request, Supplier<JsonNode> send) {
    try {
      return send.get();
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.DATABASE_NOT_FOUND
          || !database.isDefault()
          || !request.method().equals("POST")
          || !FIRST_WRITES.contains(request.route())
          || !request.segment(2).isEmpty()) {
        throw e;
      }
    }
    Request create = Request.post("_api", "database").body(Json.object("name", database.name()));
    try {
      database.client().json("_system", create, database.deadline());
    } catch (Failure e) {
      if (e.errorNumber() != ErrorNumbers.DUPLICATE_NAME) {
        throw e.adding(
            "This was the attempt to create the missing database "
                + Json.quote(database.name())
                + ".");
      }
    }
    return send.get();
  }
}
