package io.arangomcp.access;

import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The contract reports a missing collection as a tool's own error, not by ArangoDB's number. */
public final class MissingCollection {
  private MissingCollection() {}

  /** The failure, in better words if it is for the lack of one of these collections. */
  public static Failure explain(
      Failure failure, Supplier<Database> database, List<CollectionName> named) {
    if (failure.errorNumber() != ErrorNumbers.COLLECTION_OR_VIEW_NOT_FOUND || named.isEmpty()) {
      return failure;
    }
    List<String> names =
        database.get().writer().channel().userCollections().stream()
            .map(CollectionName::toString)
            .toList();
    Optional<String> lacking =
        named.stream()
            .map(CollectionName::toString)
            .filter(name -> !names.contains(name))
            .findFirst();
    if (lacking.isEmpty()) {
      return failure;
    }
    Failure missing =
        Failure.ofTool(
            "There is no collection %s in database %s.%s"
                .formatted(
                    Json.quote(lacking.get()),
                    Json.quote(database.get().name()),
                    Texts.suggestion(lacking.get(), names)));
    missing.details().setAll(failure.details());
    return failure.details().has("transaction_aborted")
        ? missing.adding("The transaction was aborted, and nothing in it was kept.")
        : missing;
  }

  /** For a collection that is no argument of its own. The gate does this for those that are. */
  public static <T> T checking(Database database, CollectionName collection, Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure e) {
      throw explain(e, () -> database, List.of(collection));
    }
  }
}
