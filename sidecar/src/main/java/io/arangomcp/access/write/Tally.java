package io.arangomcp.access.write;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one call has committed so far. */
public final class Tally {
  private final Changes changes = new Changes();
  private @Nullable String database;
  private @Nullable String undoes;
  private boolean changedDefinition;
  int approvedSteps;

  public Changes changes() {
    return changes;
  }

  /** Empty if no data was written or dropped. */
  public Optional<String> database() {
    return Optional.ofNullable(database);
  }

  public Optional<String> undoes() {
    return Optional.ofNullable(undoes);
  }

  public void undoes(String changeId) {
    undoes = changeId;
  }

  public boolean isEmpty() {
    return database == null && !changedDefinition;
  }

  void addDefinition() {
    changedDefinition = true;
  }

  /** For a write whose documents nobody has seen. */
  public void addUnseen(String inDatabase, String why) {
    Changes unseen = new Changes();
    unseen.cannotBeUndone(why);
    add(inDatabase, unseen);
  }

  void add(String inDatabase, Changes committed) {
    if (committed.total() == 0 && committed.irreversible().isEmpty()) {
      return;
    }
    if (database != null && !database.equals(inDatabase)) {
      changes.cannotBeUndone("it wrote to more than one database");
    }
    database = inDatabase;
    changes.addAll(committed);
  }
}
