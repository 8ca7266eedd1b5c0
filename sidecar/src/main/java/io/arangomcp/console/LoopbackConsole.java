package io.arangomcp.console;

import io.arangomcp.config.ConsoleSettings;
import io.arangomcp.telemetry.Telemetry;
import io.arangomcp.transport.http.HttpListener;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** The console beside a stdio server, on a free loopback port. */
public final class LoopbackConsole implements ConsoleApprover.Place, AutoCloseable {
  private final Optional<SignInTickets> tickets;
  private final boolean hasSecret;
  private final HttpListener listener;

  /** Starts listening. */
  public LoopbackConsole(
      Installation installation,
      ConsoleScope scope,
      Optional<Browser> browser,
      Telemetry telemetry) {
    tickets = browser.map(program -> new SignInTickets(program, installation.clock()));
    hasSecret = installation.settings().find(ConsoleSettings.SECRET).isPresent();
    ConsoleEndpoint endpoint =
        new ConsoleEndpoint(installation, scope, this::address, Optional.empty(), tickets);
    listener = HttpListener.onLoopback(List.of(endpoint), telemetry);
  }

  @Override
  public URI address() {
    return URI.create("http://127.0.0.1:" + listener.port() + Routes.HOME);
  }

  @Override
  public String announce(String path) {
    if (tickets.map(sender -> sender.send(address(), path)).orElse(false)) {
      return "A page has opened in your user's browser, where they can approve it";
    }
    return hasSecret
        ? "Your user can sign in with the operator secret and approve it"
        : "The browser did not start, and only it can sign your user in: they must set BROWSER in this server's environment. The request is";
  }

  @Override
  public void close() {
    listener.close();
  }
}
