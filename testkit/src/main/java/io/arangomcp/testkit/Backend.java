package io.arangomcp.testkit;

import io.arangomcp.simulator.Simulator;
import java.net.URI;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The ArangoDB that tests run against: one for the whole JVM, chosen by system properties.
 *
 * <ul>
 *   <li>{@code arangodb}: {@code simulator} (the default), {@code container}, or a server's URL
 *   <li>{@code arangodb.flavour}: {@code 3.12} (the default), {@code 3.12-no-foxx}, {@code 4} or
 *       {@code cluster}
 *   <li>{@code arangodb.image}: the image for {@code container}
 *   <li>{@code arangodb.password}: root's password, which a URL needs unless it is the default
 * </ul>
 *
 * <p>Tests create and drop databases and users, so a URL must name a disposable server.
 */
public final class Backend {
  private static final String DEFAULT_PASSWORD = "root-test-password";

  private static @Nullable Backend shared;

  private final String url;
  private final String rootPassword;
  private final Flavour flavour;
  private final @Nullable Simulator simulator;

  private Backend(String url, String rootPassword, Flavour flavour, @Nullable Simulator simulator) {
    this.url = url;
    this.rootPassword = rootPassword;
    this.flavour = flavour;
    this.simulator = simulator;
  }

  /** Starts the backend on first use. It ends with the JVM. */
  public static synchronized Backend shared() {
    if (shared == null) {
      shared = start(System.getProperties());
    }
    return shared;
  }

  static Backend start(Properties properties) {
    String choice = properties.getProperty("arangodb", "simulator");
    Flavour flavour = Flavour.named(properties.getProperty("arangodb.flavour", "3.12"));
    String password = properties.getProperty("arangodb.password", DEFAULT_PASSWORD);
    if (choice.equals("simulator")) {
      Simulator.Builder builder =
          Simulator.builder()
              .port(0)
              .rootPassword(password)
              .version(flavour == Flavour.V4 ? Simulator.Version.V4 : Simulator.Version.V3_12)
              .foxx(flavour.hasFoxx())
              .cluster(flavour == Flavour.CLUSTER);
      Recordings.openApi(flavour.majorVersion()).ifPresent(builder::openApi);
      Simulator simulator = builder.start();
      return new Backend(simulator.url().toString(), password, flavour, simulator);
    }
    String url;
    if (choice.equals("container")) {
      var container =
          new ArangoContainer(
              properties.getProperty("arangodb.image", ArangoContainer.DEFAULT_IMAGE),
              flavour,
              password);
      container.start();
      url = container.url();
    } else if (choice.matches("https?://.+")) {
      url = choice.replaceFirst("/+$", "");
    } else {
      throw new IllegalArgumentException(
          "arangodb must be 'simulator', 'container' or an http(s) URL, not '" + choice + "'");
    }
    Backend backend = new Backend(url, password, flavour, null);
    backend.requireFlavour();
    return backend;
  }

  /** The server's address, with no slash at the end. */
  public String url() {
    return url;
  }

  public String rootPassword() {
    return rootPassword;
  }

  /** A client that is logged in as root. */
  public ArangoHttp http() {
    return ArangoHttp.of(URI.create(url), "root", rootPassword);
  }

  /** 3 or 4. */
  public int majorVersion() {
    return flavour.majorVersion();
  }

  public boolean hasFoxx() {
    return flavour.hasFoxx();
  }

  public boolean isCluster() {
    return flavour == Flavour.CLUSTER;
  }

  /** Present when the backend is a simulator in this JVM, which can then be given faults. */
  public Optional<Simulator> simulator() {
    return Optional.ofNullable(simulator);
  }

  /** One clear failure, in place of one from every test that expects another kind of server. */
  private void requireFlavour() {
    ArangoHttp.Reply version = http().get("/_api/version");
    if (version.status() == 401) {
      throw new IllegalStateException(url + " refused root's password: set -Darangodb.password");
    }
    Flavour actual;
    if (version.ok().path("version").asText().startsWith("4.")) {
      actual = Flavour.V4;
    } else if (http().get("/_admin/server/role").ok().path("role").asText().equals("COORDINATOR")) {
      actual = Flavour.CLUSTER;
    } else {
      actual =
          http().get("/_api/foxx").status() == 200 ? Flavour.V3_12 : Flavour.V3_12_WITHOUT_FOXX;
    }
    if (actual != flavour) {
      throw new IllegalStateException(
          url + " is of flavour " + actual + ", but arangodb.flavour is " + flavour);
    }
  }
}
