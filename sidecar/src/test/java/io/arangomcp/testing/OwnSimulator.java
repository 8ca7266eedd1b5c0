package io.arangomcp.testing;

import io.arangomcp.simulator.Simulator;
import io.arangomcp.testkit.ArangoHttp;
import java.util.stream.Stream;

/** A simulator for one test alone, which may then stop it, skip its time or fill it with junk. */
public record OwnSimulator(Simulator simulator) {
  public static OwnSimulator start(Sandbox sandbox) {
    Simulator simulator =
        Simulator.builder()
            .rootPassword(sandbox.backend().rootPassword())
            .version(
                sandbox.backend().majorVersion() == 4
                    ? Simulator.Version.V4
                    : Simulator.Version.V3_12)
            .foxx(sandbox.backend().hasFoxx())
            .start();
    // Not the simulator itself, whose requests the sandbox would then check one by one.
    sandbox.closing(() -> simulator.close());
    return new OwnSimulator(simulator);
  }

  /** Its system database, as root. */
  public ArangoHttp db() {
    return ArangoHttp.of(simulator.url(), "root", simulator.rootPassword());
  }

  /** The settings that point a sidecar at {@link #db()}, then more. */
  public String[] settings(String... more) {
    return Stream.concat(
            Stream.of(
                "ARANGO_HOSTS", simulator.url().toString(), "ARANGO_DEFAULT_DB_NAME", "_system"),
            Stream.of(more))
        .toArray(String[]::new);
  }
}
