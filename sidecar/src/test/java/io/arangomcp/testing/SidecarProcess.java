package io.arangomcp.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A sidecar in a JVM of its own, on Streamable HTTP. Its log level must let it log its port. */
public record SidecarProcess(Process process, HttpSidecar http) {
  private static final Pattern LISTENING =
      Pattern.compile("Listening on http://127\\.0\\.0\\.1:(\\d+)/");

  public static SidecarProcess start(Sandbox sandbox, String profile, String... settings) {
    Stream<String> serving =
        Stream.of(
            "MCP_PROFILE",
            profile,
            "MCP_TRANSPORT",
            "streamable-http",
            "MCP_HOST",
            "127.0.0.1",
            "MCP_PORT",
            "0",
            "MCP_AUTH_TOKEN",
            HttpSidecar.TOKEN);
    Process process =
        sandbox.startProcess(
            sandbox.variables(Stream.concat(serving, Stream.of(settings)).toArray(String[]::new)),
            List.of("-Xmx256m", ImageRuntime.onlyItsModules()));
    Await.until(
        "the sidecar listens",
        () -> !process.isAlive() || LISTENING.matcher(sandbox.processLog()).find());
    Matcher port = LISTENING.matcher(sandbox.processLog());
    assertThat(port.find()).as(sandbox.processLog()).isTrue();
    return new SidecarProcess(
        process, new HttpSidecar(Integer.parseInt(port.group(1)), Clock.systemUTC()));
  }

  /** Sends SIGTERM. */
  public void terminate() {
    process.toHandle().destroy();
  }

  public int awaitExit() {
    return Await.result(process.onExit()).exitValue();
  }
}
