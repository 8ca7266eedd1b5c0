package io.arangomcp.testing;

import io.arangomcp.testkit.ArangoHttp;
import java.util.Map;
import java.util.stream.Stream;

/** A state database for one test, with a user who may use nothing else. */
public record StateDatabase(Sandbox sandbox, String name) {
  public static final String SECRET = "state-secret-of-the-tests";

  /** Call it before starting a sidecar, so that it is dropped after they have stopped. */
  public static StateDatabase create(Sandbox sandbox) {
    String name = "state_" + sandbox.name();
    ArangoHttp root = sandbox.backend().http();
    root.post("/_api/database", Map.of("name", name)).ok();
    root.post("/_api/user", Map.of("user", name, "passwd", name)).ok();
    root.put("/_api/user/" + name + "/database/" + name, Map.of("grant", "rw")).ok();
    sandbox.closing(
        () -> {
          root.delete("/_api/user/" + name);
          root.delete("/_api/database/" + name);
        });
    return new StateDatabase(sandbox, name);
  }

  /** The settings of a sidecar that uses it, followed by these. */
  public String[] settings(String... more) {
    return Stream.concat(
            Stream.of(
                "MCP_STATE_DB", name,
                "MCP_STATE_USERNAME", name,
                "MCP_STATE_PASSWORD", name,
                "MCP_STATE_SECRET", SECRET),
            Stream.of(more))
        .toArray(String[]::new);
  }

  public ArangoHttp db() {
    return sandbox.backend().http().database(name);
  }
}
