package io.arangomcp.simulator.auth;

import io.arangomcp.simulator.ErrorCode;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Who a request runs as. {@code user} is the name that was proven, if any; it stays set when the
 * request is raised to superuser. Grants are looked up on each use, so changes apply at once.
 */
public record Caller(Users users, @Nullable String user, boolean superuser) {
  public Caller raised() {
    return new Caller(users, user, true);
  }

  public Grant level(String database) {
    return level(account -> account.level(database));
  }

  public Grant level(String database, String collection) {
    return level(account -> account.level(database, collection));
  }

  private Grant level(Function<User, Grant> lookUp) {
    return superuser
        ? Grant.RW
        : Optional.ofNullable(user).flatMap(users::find).map(lookUp).orElse(Grant.NONE);
  }

  public boolean isAdministrator() {
    return level("_system") == Grant.RW;
  }

  /** Whether this caller may use a cursor or transaction that the other began. */
  public boolean mayActFor(Caller owner) {
    return superuser || Objects.equals(user, owner.user);
  }

  public void requireAdministrate(String database) {
    if (level(database) != Grant.RW) {
      throw ErrorCode.FORBIDDEN.error();
    }
  }

  /** The check before documents are read or written: 11 without access, 1004 with too little. */
  public void requireAccess(String database, String collection, Grant needed) {
    Grant level = level(database, collection);
    if (!level.allows(needed)) {
      ErrorCode code = level == Grant.NONE ? ErrorCode.FORBIDDEN : ErrorCode.READ_ONLY;
      throw code.withDetail(collection + (needed == Grant.RW ? " [write]" : " [read]"));
    }
  }

  /** The check before a collection or its indexes are changed. */
  public void requireAdministrate(String database, String collection) {
    requireAdministrate(database);
    if (level(database, collection) != Grant.RW) {
      throw ErrorCode.FORBIDDEN.error();
    }
  }

  /** Gives the caller full rights on a database or {@code database/collection} that it created. */
  public void own(String target) {
    if (user != null && !superuser) {
      users.change(user, account -> account.granted(target, Grant.RW));
    }
  }
}
