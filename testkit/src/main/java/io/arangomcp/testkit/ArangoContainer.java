package io.arangomcp.testkit;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.DockerImageName;

/** ArangoDB's official image, as a single server or as a whole cluster in one container. */
final class ArangoContainer extends GenericContainer<ArangoContainer> {
  static final String DEFAULT_IMAGE = "arangodb:3.12";

  private static final int PORT = 8529;
  private static final String SECRET_FILE = "/tmp/jwt-secret";

  ArangoContainer(String image, Flavour flavour, String rootPassword) {
    super(DockerImageName.parse(image));
    withExposedPorts(PORT);
    withCommand(command(flavour, rootPassword).toArray(String[]::new));
    withEnv("ARANGO_ROOT_PASSWORD", rootPassword);
    // Each of a cluster's nine processes would otherwise size its caches for the whole machine.
    withEnv("ARANGODB_OVERRIDE_DETECTED_TOTAL_MEMORY", "2G");
    if (flavour == Flavour.CLUSTER) {
      withCopyToContainer(Transferable.of(UUID.randomUUID().toString()), SECRET_FILE);
    }
    // Unlike the version, the list of collections needs a server that has finished starting.
    waitingFor(
        Wait.forHttp("/_api/collection")
            .withBasicCredentials("root", rootPassword)
            .withStartupTimeout(Duration.ofMinutes(5)));
  }

  String url() {
    return "http://" + getHost() + ":" + getMappedPort(PORT);
  }

  private static List<String> command(Flavour flavour, String rootPassword) {
    return switch (flavour) {
      case V3_12 -> List.of("arangod", "--vector-index=true");
      case V3_12_WITHOUT_FOXX ->
          List.of("arangod", "--vector-index=true", "--foxx.enable=false", "--foxx.api=false");
      case V4 -> List.of("arangod");
      // The Starter puts its first coordinator on PORT. It ignores ARANGO_ROOT_PASSWORD.
      case CLUSTER ->
          List.of(
              "arangodb",
              "--starter.local",
              "--starter.mode=cluster",
              "--starter.disable-ipv6",
              "--starter.data-dir=/tmp/cluster",
              "--auth.jwt-secret=" + SECRET_FILE,
              "--args.all.database.password=" + rootPassword,
              "--args.all.vector-index=true");
    };
  }
}
