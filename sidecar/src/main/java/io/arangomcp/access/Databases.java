package io.arangomcp.access;

import io.arangomcp.access.aql.Outlines;
import io.arangomcp.access.aql.QueryGuard;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.access.write.WriteTerms;
import io.arangomcp.access.write.Writer;
import io.arangomcp.common.Deadline;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.identity.Caller;

/** Opens databases for calls. It holds what all calls share. */
public final class Databases {
  private final Outlines outlines = new Outlines();
  private final Channel.Source source;

  public Databases(Channel.Source source) {
    this.source = source;
  }

  public String defaultName() {
    return source.settings().get(ConnectionSettings.DATABASE);
  }

  /** The server's address, as a person is told it. */
  public String server() {
    return ConnectionSettings.address(source.settings());
  }

  public Rights rights(Caller caller, String name) {
    return source.rules().rights(caller.actor(), name);
  }

  /** Sends nothing yet. */
  public Database open(Caller caller, String name, Deadline deadline, WriteTerms terms) {
    return new Database(
        new Writer(new QueryGuard(outlines, Channel.open(source, caller, name, deadline)), terms));
  }
}
