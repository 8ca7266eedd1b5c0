package io.arangomcp.access;

import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A database that does not exist. Its name may be mistyped, so a call is told the nearest one. */
public final class MissingDatabase {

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
      List<String> names = database.server().databaseNames();
      String nearest =
          names.contains(database.name()) ? "" : Texts.suggestion(database.name(), names);
      return nearest.isEmpty() ? failure : failure.adding(nearest.strip());
    } catch (Failure noList) {
      return failure;
    }
  }
}
