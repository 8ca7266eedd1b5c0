package io.arangomcp.config;

import java.time.Duration;
import java.util.List;

/** How clients reach the sidecar. */
public final class ServerSettings {
  static final SettingGroup GROUP = new SettingGroup("Serving");

  public enum Transport {
    STDIO,
    SSE,
    STREAMABLE_HTTP
  }

  public enum ProtocolMode {
    STRICT,
    AUTO,
    LEGACY
  }

  public static final Setting<Transport> TRANSPORT =
      GROUP.add(
          "MCP_TRANSPORT",
          "stdio",
          Parsers.choice(Transport.class),
          "stdio, streamable-http (at /mcp) or sse (at /sse).");
  public static final Setting<String> HOST =
      GROUP.add(
          "MCP_HOST",
          "0.0.0.0",
          Parsers::text,
          "The address to listen on. Any but loopback needs authentication.");
  public static final Setting<Integer> PORT =
      GROUP.add(
          "MCP_PORT",
          "8000",
          Parsers.integer(0, 65535),
          "The port to listen on; 0 takes a free one and logs it.");
  public static final Setting<String> AUTH_TOKEN =
      GROUP.secret(
          "MCP_AUTH_TOKEN", String::strip, "The bearer token that HTTP clients must send.");
  public static final Setting<String> TOKEN_ACTOR =
      GROUP.add(
          "MCP_LEGACY_ACTOR_ID",
          "legacy-http",
          Parsers::text,
          "The actor that the bearer token stands for.");
  public static final Setting<ProtocolMode> PROTOCOL_MODE =
      GROUP.add(
          "MCP_PROTOCOL_MODE",
          "auto",
          Parsers.choice(ProtocolMode.class),
          "On HTTP: strict (2026-07-28 only), auto (older clients too, without sessions) or legacy (sessions, no header checks).");
  public static final Setting<Boolean> REBINDING_PROTECTION =
      GROUP.add(
          "MCP_DNS_REBINDING_PROTECTION",
          "true",
          Parsers::flag,
          "Whether the Host and Origin headers are checked.");
  public static final Setting<List<String>> ALLOWED_HOSTS =
      GROUP.add(
          "MCP_ALLOWED_HOSTS",
          "127.0.0.1:*,localhost:*,[::1]:*",
          Parsers::list,
          "Accepted Host headers; `:*` is any port.");
  public static final Setting<List<String>> ALLOWED_ORIGINS =
      GROUP.add(
          "MCP_ALLOWED_ORIGINS",
          "http://127.0.0.1:*,http://localhost:*,http://[::1]:*",
          Parsers::list,
          "Accepted Origin headers.");
  public static final Setting<Duration> SHUTDOWN_GRACE =
      GROUP.add(
          "MCP_SHUTDOWN_GRACE_SECONDS",
          "20",
          Parsers.seconds(0, 3600),
          "Seconds that calls in flight get after SIGTERM before they are cancelled.");
  public static final Setting<String> NAME =
      GROUP.add(
          "SERVER_NAME", "ArangoDB MCP Server", Parsers::text, "The name that clients are told.");

  private ServerSettings() {}
}
