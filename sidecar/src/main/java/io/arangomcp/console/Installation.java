package io.arangomcp.console;

import io.arangomcp.access.journal.Journal;
import io.arangomcp.access.rules.AccessRules;
import io.arangomcp.config.Settings;
import io.arangomcp.gate.Gate;
import io.arangomcp.identity.Caller;
import io.arangomcp.telemetry.AuditLog;
import java.net.URI;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The sidecar that a console stands in front of.
 *
 * @param viewer who reads the schema
 * @param arangoVersion empty while ArangoDB does not answer
 * @param foxxStatus where scripts run, and why
 */
public record Installation(
    Settings settings,
    InstantSource clock,
    Gate gate,
    Journal journal,
    AccessRules rules,
    AuditLog audit,
    Caller viewer,
    Supplier<Optional<String>> arangoVersion,
    Supplier<String> foxxStatus,
    Function<URI, List<ClientSettings>> clients) {

  /** What connects one kind of client, with a placeholder for each secret. */
  public record ClientSettings(String client, String file, String text) {}
}
