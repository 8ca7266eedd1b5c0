package io.arangomcp.cli;

import io.arangomcp.common.Deadline;
import io.arangomcp.common.Lazy;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.ConsoleSettings;
import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.PolicySettings.ConfirmationMode;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.console.Browser;
import io.arangomcp.console.ConsoleApprover;
import io.arangomcp.console.ConsoleEndpoint;
import io.arangomcp.console.Installation;
import io.arangomcp.console.LoopbackConsole;
import io.arangomcp.gate.Approvals;
import io.arangomcp.gate.Approver;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.Caller;
import io.arangomcp.identity.OidcBearer;
import io.arangomcp.operations.foxx.OwnService;
import io.arangomcp.state.MemoryStateStore;
import io.arangomcp.state.StateStore;
import io.arangomcp.transport.http.Endpoint;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * Whether there is a console, and where: on the HTTP port if operators can sign in, or beside a
 * stdio server, where nothing of it starts until a call needs approval.
 */
final class ConsoleWiring implements AutoCloseable {
  private static final Duration STATUS_TIME = Duration.ofSeconds(5);

  private final Sidecar sidecar;
  private final Settings settings;
  private final boolean onStdio;
  private final StateStore store;
  private final Approvals approvals;
  private final Lazy<LoopbackConsole> loopback = new Lazy<>(this::listenOnLoopback);
  private volatile int port;

  ConsoleWiring(Sidecar sidecar) {
    this.sidecar = sidecar;
    settings = sidecar.settings;
    onStdio = settings.get(ServerSettings.TRANSPORT) == ServerSettings.Transport.STDIO;
    // The person at one computer must not see or answer what other servers have been asked.
    store = onStdio ? new MemoryStateStore(sidecar.environment.clock()) : sidecar.store;
    approvals =
        new Approvals(
            Approvals.Channel.CONSOLE,
            store,
            sidecar.environment.clock(),
            settings.get(PolicySettings.APPROVAL_TIME));
  }

  private boolean exists() {
    return settings.find(ConsoleSettings.SECRET).isPresent()
        || (onStdio ? browser() : settings.find(ConsoleSettings.CLIENT_ID)).isPresent();
  }

  private Optional<Browser> browser() {
    return Browser.of(sidecar.environment.variables());
  }

  Optional<Approver> approver() {
    return settings.get(PolicySettings.CONFIRMATION_MODE) != ConfirmationMode.TOKEN && exists()
        ? Optional.of(new ConsoleApprover(approvals, this::place))
        : Optional.empty();
  }

  private ConsoleApprover.Place place() {
    return onStdio ? loopback.get() : this::address;
  }

  /**
   * @throws SettingsException if nobody could approve a call, or an assistant could
   */
  void requireSound() {
    if (settings.get(PolicySettings.CONFIRMATION_MODE) == ConfirmationMode.CONSOLE && !exists()) {
      throw new SettingsException(
          "MCP_CONFIRMATION_MODE=console needs a way to sign in. "
              + (onStdio
                  ? "No desktop was found, so set DISPLAY, BROWSER or MCP_CONSOLE_SECRET."
                  : "Set MCP_CONSOLE_SECRET or MCP_CONSOLE_OIDC_CLIENT_ID."));
    }
    Optional<String> secret = settings.find(ConsoleSettings.SECRET);
    if (secret.isPresent() && secret.equals(settings.find(ServerSettings.AUTH_TOKEN))) {
      throw new SettingsException(
          "MCP_CONSOLE_SECRET is the same as MCP_AUTH_TOKEN, so an assistant could approve its own calls. Choose another.");
    }
  }

  /** For the HTTP port. */
  Optional<Endpoint> endpoint(Authenticator authenticator) {
    if (!exists()) {
      return Optional.empty();
    }
    Function<String, Optional<Caller>> callers =
        actor ->
            (authenticator instanceof OidcBearer oidc
                    ? oidc.loginOf(actor)
                    : Optional.of(sidecar.login))
                .map(login -> new Caller(actor, login));
    return Optional.of(
        ConsoleEndpoint.of(
            installation(new Caller("console", sidecar.login), callers),
            this::address,
            publicUrl()));
  }

  void listensOn(int httpPort) {
    port = httpPort;
  }

  private Optional<URI> publicUrl() {
    return settings
        .find(ConsoleSettings.URL)
        .or(() -> settings.find(IdentitySettings.RESOURCE_URL).map(url -> url.resolve("/console")));
  }

  URI address() {
    String scheme = settings.find(IdentitySettings.TLS_CERTIFICATE).isPresent() ? "https" : "http";
    return publicUrl().orElseGet(() -> URI.create(scheme + "://127.0.0.1:" + port + "/console"));
  }

  private LoopbackConsole listenOnLoopback() {
    Caller local = sidecar.localCaller();
    return new LoopbackConsole(
        installation(local, actor -> Optional.of(local).filter(_ -> actor.equals(local.actor()))),
        browser(),
        sidecar.telemetry);
  }

  private Installation installation(Caller viewer, Function<String, Optional<Caller>> callers) {
    return new Installation(
        settings,
        sidecar.environment.clock(),
        store,
        approvals,
        sidecar.gate,
        sidecar.undoLog,
        sidecar.rules,
        sidecar.audit,
        viewer,
        callers,
        sidecar::readyVersion,
        () ->
            new OwnService(sidecar.namedTransactions.bundle())
                .status(
                    sidecar.databases.open(
                        viewer,
                        settings.get(ConnectionSettings.DATABASE),
                        Deadline.in(STATUS_TIME),
                        true),
                    sidecar.operations),
        address -> ClientExamples.of(settings, sidecar.environment, address));
  }

  /** The shared store is swept by its owner. */
  void sweep() {
    if (onStdio) {
      store.sweep();
    }
  }

  @Override
  public void close() {
    loopback.ifMade(console -> console.close());
  }
}
