package io.arangomcp.simulator.auth;

import io.arangomcp.simulator.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** The server's accounts. */
public final class Users {
  private volatile PMap<String, User> users;

  public Users(String rootPassword) {
    users =
        TreePMap.singleton(
            "root",
            User.create("root", rootPassword).granted("*", Grant.RW).granted("*/*", Grant.RW));
  }

  public PMap<String, User> all() {
    return users;
  }

  public Optional<User> find(String name) {
    return Optional.ofNullable(users.get(name));
  }

  public User require(String name) {
    return find(name).orElseThrow(ErrorCode.USER_NOT_FOUND::error);
  }

  public synchronized void create(User user) {
    if (user.name().isEmpty() || user.name().startsWith(":role:")) {
      throw ErrorCode.USER_INVALID_NAME.error();
    }
    if (users.containsKey(user.name())) {
      throw ErrorCode.USER_DUPLICATE.error();
    }
    users = users.plus(user.name(), user);
  }

  public synchronized User change(String name, UnaryOperator<User> change) {
    User changed = change.apply(require(name));
    users = users.plus(name, changed);
    return changed;
  }

  public synchronized void remove(String name) {
    if (require(name).name().equals("root")) {
      throw ErrorCode.FORBIDDEN.error();
    }
    users = users.minus(name);
  }

  /** Drops everyone's grants on a database or {@code database/collection} that is gone. */
  public synchronized void forget(String target) {
    for (User user : users.values()) {
      List<String> stale =
          user.grants().keySet().stream()
              .filter(key -> key.equals(target) || key.startsWith(target + "/"))
              .toList();
      users = users.plus(user.name(), user.withGrants(user.grants().minusAll(stale)));
    }
  }

  public synchronized void restore(PMap<String, User> saved) {
    users = saved;
  }
}
