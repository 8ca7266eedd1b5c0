package io.arangomcp.simulator;

import java.util.List;

/** The kind of server that is simulated. */
public record Deployment(
    Simulator.Version version,
    boolean cluster,
    boolean foxx,
    boolean authenticationSystemOnly,
    boolean vectorIndex) {
  public static final List<String> DB_SERVERS = List.of("PRMR-0001", "PRMR-0002", "PRMR-0003");
  public static final String COORDINATOR = "CRDN-0001";

  public boolean isVersion4() {
    return version == Simulator.Version.V4;
  }

  public String apiVersion() {
    return isVersion4() ? "v1" : "v0";
  }

  public String role() {
    return cluster ? "COORDINATOR" : "SINGLE";
  }

  public String versionText() {
    return isVersion4() ? "4.0.0" : "3.12.10";
  }
}
