package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.journal.Change;
import io.arangomcp.access.write.Consent;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.WriteSettings;
import io.arangomcp.console.Sessions.Session;
import io.arangomcp.gate.approval.Approver;
import io.arangomcp.gate.tool.Client;
import io.arangomcp.identity.Caller;
import io.arangomcp.telemetry.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Recent changes, and their undo.
 *
 * <p>An undo is the change's own actor calling {@code undo-change}, with its own database login and
 * never the server's in its place, so its grants, the profile, the access rules and the cap hold
 * for it. Where that call needs confirming, the operator's click does it.
 */
final class ChangePages {
  private static final int MOST_SHOWN = 200;

  private final Installation installation;
  private final ConsoleScope scope;

  ChangePages(Installation installation, ConsoleScope scope) {
    this.scope = scope;
    this.installation = installation;
  }

  private Stream<Change> changes() {
    return installation
        .journal()
        .listAll()
        .filter(change -> scope.showsChangesOf().test(change.actor()));
  }

  Page list(Session session) {
    List<Change> changes = changes().limit(MOST_SHOWN + 1).toList();
    if (changes.isEmpty()) {
      Duration kept = installation.settings().get(WriteSettings.UNDO_LIFETIME);
      return new Page(
          Page.Section.CHANGES,
          Widgets.empty(
              "No recent changes",
              kept.isZero()
                  ? "Undo is switched off."
                  : "A write that can be undone stays here for " + Widgets.span(kept) + "."));
    }
    return new Page(
        Page.Section.CHANGES,
        Html.of(
            """
            <section class="card"><table class="list">
            <thead><tr><th>When</th><th>Actor</th><th>Call</th><th>Database</th><th>Documents</th><td></td></tr></thead>
            <tbody>{}</tbody></table>{}</section>""",
            changes.stream().limit(MOST_SHOWN).map(change -> row(change, session)),
            Html.when(
                changes.size() > MOST_SHOWN,
                "<p class=\"muted\">These are the newest {}.</p>",
                MOST_SHOWN)));
  }

  private Html row(Change change, Session session) {
    return Html.of(
        "<tr><td>{}</td><td>{}</td><td><code>{}</code></td><td>{}</td><td>{}</td><td class=\"end\">{}</td></tr>",
        madeAt(change),
        change.actor(),
        change.summary().path("tool"),
        change.database(),
        Differences.collections(change.summary()),
        change.summary().has("undone_by")
            ? Widgets.badge("plain", "undone")
            : PageLayout.form(
                session,
                Routes.UNDO_PREVIEW,
                Html.of("{}<button>Undo…</button>", Widgets.hidden("id", change.id()))));
  }

  private Html madeAt(Change change) {
    return Widgets.time(change.at(), installation.clock().instant());
  }

  /** A form leads here and not a link, since a preview takes the locks of its write. */
  Page preview(BrowserRequest browser, Session session) {
    Change change = named(browser);
    JsonNode preview;
    try {
      preview = undo(change, Client.silent(), Json.object("dry_run", true));
    } catch (Failure e) {
      throw cannotUndo(e);
    }
    return new Page(
        Page.Section.CHANGES,
        Html.of(
            """
            <article class="card request">
            <header><h2>Undo <code>{}</code></h2><span class="when">Made {}</span></header>
            <p class="why">This takes back a write of <b>{}</b> in <b>{}</b> on <b>{}</b>, all or nothing.</p>
            {}
            <footer>{}</footer>
            </article>""",
            change.summary().path("tool"),
            madeAt(change),
            change.actor(),
            change.database(),
            ConnectionSettings.address(installation.settings()),
            Differences.of(preview),
            PageLayout.form(
                session,
                Routes.UNDO,
                Html.of(
                    "{}<a class=\"button\" href=\"{}\">Cancel</a><button class=\"primary\">Undo this change</button>",
                    Widgets.hidden("id", change.id()),
                    Routes.CHANGES))));
  }

  void undo(BrowserRequest browser, Session session) {
    Change change = named(browser);
    Verdict verdict = Verdict.ERROR;
    try {
      undo(change, Client.approvedBy(consentOf(session.operator())), Json.object());
      verdict = Verdict.SUCCESS;
    } catch (Failure e) {
      verdict = Verdict.of(e);
      throw cannotUndo(e);
    } finally {
      new OperatorAudit(installation.audit())
          .record(
              session.operator(),
              "undo",
              Json.object(
                  "change_id", change.id(),
                  "made_by", change.actor(),
                  "database_name", change.database()),
              verdict);
    }
    browser.redirect(Routes.CHANGES);
  }

  /** It needs no binding: an undo refuses by itself if a document has changed. */
  private Approver consentOf(Operator operator) {
    return call -> {
      if (operator.is(call.caller().actor())) {
        throw new Failure(
            FailureCode.CONFIRMATION_REQUIRED,
            "This change is your own, so another operator must undo it, because %s."
                .formatted(call.reason()));
      }
      return new Consent(installation.clock().instant(), Optional.empty());
    };
  }

  private JsonNode undo(Change change, Client client, ObjectNode arguments) {
    Caller actor =
        scope
            .callers()
            .apply(change.actor())
            .orElseThrow(
                () ->
                    new Failure(
                        FailureCode.ACCESS_DENIED,
                        "An undo runs with its actor's own login, and this server has none for %s. Nothing was changed. Have them call undo-change, or try again after their next call."
                            .formatted(change.actor())));
    return ToolCalls.success(
            installation.gate(),
            actor,
            client,
            "undo-change",
            arguments.put("change_id", change.id()))
        .data();
  }

  private static ErrorPage cannotUndo(Failure cause) {
    return new ErrorPage(
        409,
        cause.code() == FailureCode.WRITE_OUTCOME_UNKNOWN
            ? "The undo got no answer"
            : "This change was not undone",
        cause.getMessage());
  }

  private Change named(BrowserRequest browser) {
    return changes()
        .filter(change -> change.id().equals(browser.field("id")))
        .findFirst()
        .orElseThrow(
            () -> new ErrorPage(404, "This change is no longer kept", "It cannot be undone."));
  }
}
