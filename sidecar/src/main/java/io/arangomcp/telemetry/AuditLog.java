package io.arangomcp.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.config.LogSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.config.TelemetrySettings;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Where audit events go. They pass no logger, so no log level can lose one. The file is opened for
 * each event, so it can be rotated by renaming it; an event that it cannot take goes to stderr.
 */
public final class AuditLog {
  private static final Logger LOG = Logger.getLogger(AuditLog.class.getName());

  private final Optional<Path> file;
  private final LogSettings.Format format;
  private final PrintStream stderr;

  /**
   * @param directory what a relative file name starts from
   * @throws SettingsException if the file cannot be written
   */
  public AuditLog(Settings settings, Path directory, PrintStream stderr) {
    this.file = settings.find(TelemetrySettings.AUDIT_FILE).map(directory::resolve);
    this.format = settings.get(LogSettings.FORMAT);
    this.stderr = stderr;
    if (file.isPresent() && !append("")) {
      String fault = " cannot be written. Check that its folder exists and is writable.";
      throw new SettingsException("MCP_AUDIT_FILE: " + file.get() + fault);
    }
  }

  /** Writes an event, with the current request's ids. */
  public void write(ObjectNode fields) {
    Optional<RequestIds> ids = RequestIds.current();
    ObjectNode event = Json.object("event", "catalog_action").setAll(fields);
    event.put("correlation_id", ids.map(RequestIds::requestId).orElse(null));
    event.put("trace_id", ids.map(RequestIds::traceId).orElse(null));
    LogRecord entry = new LogRecord(Level.INFO, "catalog_action");
    entry.setLoggerName("audit.catalog");

    if (file.isPresent()) {
      if (append(new LogFormatter(LogSettings.Format.JSON).format(entry, event) + "\n")) {
        return;
      }
      LOG.severe("MCP_AUDIT_FILE cannot be written, so this event goes to stderr.");
    }
    stderr.println(new LogFormatter(format).format(entry, event));
    stderr.flush();
  }

  private synchronized boolean append(String text) {
    try {
      Files.write(file.orElseThrow(), text.getBytes(UTF_8), CREATE, APPEND);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
