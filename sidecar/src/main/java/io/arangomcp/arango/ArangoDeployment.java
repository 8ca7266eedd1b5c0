package io.arangomcp.arango;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Lazy;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.Login;
import io.arangomcp.config.Settings;
import io.arangomcp.telemetry.Telemetry;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import javax.net.ssl.SSLContext;

/**
 * The configured ArangoDB servers, and a client for each login. Nothing connects until asked to.
 */
public final class ArangoDeployment implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(ArangoDeployment.class.getName());
  private static final Duration CLEAN_UP_AT_EXIT = Duration.ofSeconds(5);

  private final Settings settings;
  private final Telemetry telemetry;
  private final List<URI> hosts;
  private final Lazy<SSLContext> tls;
  private final Lazy<Vertx> vertx = new Lazy<>(ArangoDeployment::startVertx);
  private final Lazy<Cache<Login, ArangoClient>> clients = new Lazy<>(ArangoDeployment::newCache);
  private final ExecutorService background = Executors.newVirtualThreadPerTaskExecutor();

  public ArangoDeployment(Settings settings) {
    this(settings, Telemetry.OFF);
  }

  public ArangoDeployment(Settings settings, Telemetry telemetry) {
    this.telemetry = telemetry;
    this.settings = settings;
    this.hosts = settings.get(ConnectionSettings.HOSTS);
    this.tls = new Lazy<>(() -> TlsTrust.of(settings));
    // A file that holds no certificate must stop start-up, not the first call.
    settings.find(ConnectionSettings.CA_FILE).ifPresent(_ -> tls.get());
  }

  public ArangoClient as(Login login) {
    return clients.get().get(login, this::connect);
  }

  /** Closes the connections of a login that ArangoDB has refused. */
  public void forget(Login login) {
    Optional.ofNullable(clients.get().asMap().remove(login)).ifPresent(ArangoClient::close);
  }

  private ArangoClient connect(Login login) {
    boolean verify = settings.get(ConnectionSettings.VERIFY_TLS);
    List<HostPool> pools =
        hosts.stream().map(url -> new HostPool(url, login, vertx.get(), tls, verify)).toList();
    return new ArangoClient(
        pools, login, settings.get(ConnectionSettings.LOAD_BALANCING), this::cleanUp, telemetry);
  }

  private static Cache<Login, ArangoClient> newCache() {
    return Caffeine.newBuilder()
        .maximumSize(1000)
        .<Login, ArangoClient>evictionListener((_, client, _) -> requireNonNull(client).close())
        .build();
  }

  private void cleanUp(Runnable work) {
    try {
      background.execute(() -> forgiving(work));
    } catch (RejectedExecutionException closing) {
      forgiving(work);
    }
  }

  private static void forgiving(Runnable cleanUp) {
    try {
      cleanUp.run();
    } catch (Failure e) {
      String failed = "Cleaning up on ArangoDB failed with " + e.wireCode();
      LOG.fine(failed + "; the server's own limits will do it.");
    }
  }

  private static Vertx startVertx() {
    // The JDK's resolver honours the machine's whole name set-up, and loads in a fraction of the
    // time.
    System.setProperty("vertx.disableDnsResolver", "true");
    var options = new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true);
    options.getFileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false);
    return Vertx.vertx(options);
  }

  /** Lets queries that are being stopped and cursors that are being deleted finish first. */
  @Override
  public void close() {
    background.shutdown();
    try {
      if (!background.awaitTermination(CLEAN_UP_AT_EXIT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warning(
            "ArangoDB did not confirm the last clean-up; its own time limits will end what is left.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    vertx.ifMade(Vertx::close);
  }
}
