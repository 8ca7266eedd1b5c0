package io.arangomcp.gate;

import io.arangomcp.access.Database;
import io.arangomcp.access.rules.AccessRules;
import io.arangomcp.access.rules.Right;
import io.arangomcp.identity.Caller;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;

/**
 * What the access rules mean for whole tools. A tool that an actor could use in no database is not
 * listed; whether one call is allowed is decided request by request, in the {@link Database}.
 */
final class ActorRules {
  private static final Set<Right> WRITING =
      Set.of(Right.INSERT, Right.UPDATE, Right.DELETE, Right.SCHEMA);
  private static final Set<Scope> BEYOND_A_DATABASE =
      Set.of(Scope.SERVER, Scope.CLUSTER, Scope.USER);

  private ActorRules() {}

  static boolean leave(AccessRules rules, Caller caller, Tool<?> tool, Set<Category> toolsets) {
    Set<Right> rights = rules.atMost(caller.actor());
    Policy policy = tool.policy();
    boolean usable =
        switch (policy.operation()) {
          case READ -> readsDatabase(policy) ? rights.contains(Right.READ) : !rights.isEmpty();
          case WRITE -> !Collections.disjoint(rights, WRITING);
          case ADMIN ->
              BEYOND_A_DATABASE.contains(policy.scope())
                  ? rights.contains(Right.ADMIN)
                  : !Collections.disjoint(rights, WRITING);
        };
    return usable
        && rights.containsAll(tool.rights())
        && rules.profilesOf(caller.actor()).stream()
            .allMatch(name -> Profile.valueOf(name.toUpperCase(Locale.ROOT)).has(tool, toolsets));
  }

  /**
   * Tools that write must look at definitions too, so a request for one needs no right to read. A
   * tool that shows them does.
   */
  static Database checked(Tool<?> tool, Database database) {
    if (tool.policy().operation() == Operation.READ
        && readsDatabase(tool.policy())
        && database.rights().seesDatabase()) {
      database.rights().require(Right.READ);
    }
    return database;
  }

  private static boolean readsDatabase(Policy policy) {
    return !BEYOND_A_DATABASE.contains(policy.scope())
        && !Set.of(Category.SERVER, Category.TRANSACTION).contains(policy.category());
  }
}
