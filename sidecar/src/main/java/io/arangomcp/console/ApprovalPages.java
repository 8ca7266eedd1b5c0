package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.console.Sessions.Session;
import io.arangomcp.gate.approval.Approval;
import io.arangomcp.gate.approval.Approvals;
import io.arangomcp.telemetry.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The requests, each with what it would change, and the operator's answer to one. */
record ApprovalPages(Installation installation, Approvals approvals) {
  private static final int MOST_SHOWN = 30;
  private static final int LONGEST_NOTE = 500;

  Page list(Session session) {
    List<Approval> all = approvals.all();
    List<Approval> waiting = all.stream().filter(Approval::isWaiting).toList();
    List<Approval> answered = all.stream().filter(each -> !each.isWaiting()).toList();
    Html body =
        Html.of(
            "{}{}{}{}",
            waiting.isEmpty() ? nothingWaiting() : Html.NONE,
            waiting.stream().limit(MOST_SHOWN).map(request -> card(request, session)),
            table("Also waiting", waiting.stream().skip(MOST_SHOWN).toList()),
            table("Answered", answered.reversed()));
    // A page with buttons never reloads, so nothing can slip under a click.
    return new Page(200, Page.Section.APPROVALS, body, waiting.isEmpty());
  }

  private Html nothingWaiting() {
    return Widgets.empty(
        "Nothing is waiting",
        PolicySettings.confirmationMode(installation.settings())
                == PolicySettings.ConfirmationMode.TOKEN
            ? "Calls are confirmed with tokens. Set MCP_CONFIRMATION_MODE=console to have them come here."
            : "When an assistant makes a call that needs approval, it appears here.");
  }

  Page one(BrowserRequest browser, Session session) {
    Optional<Approval> request = approvals.find(browser.query("id"));
    if (request.isPresent()) {
      return new Page(Page.Section.APPROVALS, card(request.get(), session));
    }
    String why =
        "Its approval was used, or it expired or was withdrawn. Repeating the call asks again.";
    return new Page(
        404, Page.Section.APPROVALS, Widgets.empty("This request is closed", why), false);
  }

  void answer(BrowserRequest browser, Session session) {
    Approval request =
        approvals
            .find(browser.field("id"))
            .filter(found -> found.nonce().equals(browser.field("nonce")))
            .orElseThrow(ApprovalPages::overtaken);
    Operator operator = session.operator();
    String answer = browser.field("answer");
    if (answer.equals("approve") && operator.is(request.actor())) {
      record(operator, answer, request, Verdict.DENIED);
      throw new ErrorPage(403, "This is your own request", "Another operator must approve it.");
    }
    String note = Texts.abbreviate(browser.field("note").strip(), LONGEST_NOTE);
    boolean done =
        switch (answer) {
          case "approve" -> approvals.decide(request, true, operator.name(), note);
          case "deny" -> approvals.decide(request, false, operator.name(), note);
          case "withdraw" -> approvals.remove(request);
          default -> throw new ErrorPage(400, "That is no answer", "Nothing was done.");
        };
    if (!done) {
      throw overtaken();
    }
    record(operator, answer, request, Verdict.SUCCESS);
    browser.redirect(answer.equals("withdraw") ? Routes.HOME : Routes.request(request.id()));
  }

  private static ErrorPage overtaken() {
    return new ErrorPage(
        409,
        "This request has moved on",
        "It was answered, used or replaced after the page was loaded, or it expired. Your answer was not recorded.");
  }

  private void record(Operator operator, String answer, Approval request, Verdict verdict) {
    ObjectNode target =
        Json.objectWithoutNulls(
            "requested_by", request.actor(),
            "tool", request.tool(),
            "database_name", request.details().get("database"));
    new OperatorAudit(installation.audit()).record(operator, answer, target, verdict);
  }

  private Html card(Approval request, Session session) {
    Instant now = installation.clock().instant();
    JsonNode content = request.details();
    return Html.of(
        """
        <article class="card request">
        <header><h2><code>{}</code></h2>{}<span class="when">Asked {} · expires {}</span></header>
        <p class="why"><b>{}</b> asks to run this{}{}. It needs approval because {}.</p>
        {}
        <details{}><summary>Arguments</summary><dl class="facts">{}</dl></details>
        <footer>{}</footer>
        </article>""",
        request.tool(),
        state(request),
        Widgets.time(request.askedAt(), now),
        Widgets.time(request.expiresAt(), now),
        request.actor(),
        Html.when(content.has("database"), " in <b>{}</b>", content.path("database")),
        Html.when(content.has("server"), " on <b>{}</b>", content.path("server")),
        content.path("reason"),
        content.has("preview")
            ? Differences.of(content.get("preview"))
            : Widgets.notice(
                "warn",
                "There is no preview, because "
                    + content.path("noPreview").asText()
                    + ". It may not be possible to undo it."),
        Html.when(!samplesTellAll(content.path("preview")), " open"),
        content.path("arguments").propertyStream().map(ApprovalPages::argument),
        PageLayout.form(session, Routes.REQUEST, controls(request, session.operator())));
  }

  private static Html controls(Approval request, Operator operator) {
    boolean isOwn = operator.is(request.actor());
    Html answers = request.decision().map(ApprovalPages::decided).orElseGet(() -> buttons(isOwn));
    Html nonce = Widgets.hidden("nonce", request.nonce());
    return Html.of("{}{}{}", Widgets.hidden("id", request.id()), nonce, answers);
  }

  private static boolean samplesTellAll(JsonNode preview) {
    return preview.has("sample")
        && !preview.has("would_lose")
        && preview.path("sample").size() >= preview.path("would_change").asLong();
  }

  private static Html argument(Map.Entry<String, JsonNode> argument) {
    long omitted = argument.getValue().path("omitted").asLong();
    String unseen = Widgets.counted(omitted, "more character");
    String warning = "This is cut short. Approving also covers " + unseen + " that you cannot see.";
    Html cut = omitted == 0 ? Html.NONE : Widgets.notice("bad", warning);
    JsonNode text = argument.getValue().path("text");
    return Html.of("<dt>{}</dt><dd><pre>{}</pre>{}</dd>", argument.getKey(), text, cut);
  }

  /** Deny comes first, so that Enter in the note never approves. */
  private static Html buttons(boolean isOwn) {
    return Html.of(
        """
        <input name="note" maxlength="{}" autocomplete="off" aria-label="Reason for denying" placeholder="If you deny it, say why">
        <button name="answer" value="deny">Deny</button>{}""",
        LONGEST_NOTE,
        isOwn
            ? Html.of(
                "<span class=\"muted\">Your own request: another operator must approve it.</span>")
            : Html.of(
                "<button class=\"primary\" name=\"answer\" value=\"approve\">Approve</button>"));
  }

  private static Html decided(Approval.Decision decision) {
    String template =
        "<p role=\"status\"><b>{} by {}.</b> {}</p><button name=\"answer\" value=\"withdraw\">{}</button>";
    String next = "It runs once, when the assistant repeats the call.";
    return decision.approved()
        ? Html.of(template, "Approved", decision.operator(), next, "Withdraw approval")
        : Html.of(template, "Denied", decision.operator(), decision.note(), "Let it ask again");
  }

  private static Html state(Approval request) {
    Optional<Boolean> approved = request.decision().map(Approval.Decision::approved);
    if (approved.isEmpty()) {
      return Widgets.badge("plain", "waiting");
    }
    return approved.get() ? Widgets.badge("good", "approved") : Widgets.badge("bad", "denied");
  }

  private Html table(String title, List<Approval> requests) {
    return Html.when(
        !requests.isEmpty(),
        """
        <section class="card"><h2>{}</h2><table class="list">
        <thead><tr><th>Call</th><th>Actor</th><th>State</th><th>Expires</th></tr></thead>
        <tbody>{}</tbody></table></section>""",
        title,
        requests.stream().map(this::row));
  }

  private Html row(Approval request) {
    return Html.of(
        "<tr><td><a href=\"{}\"><code>{}</code></a></td><td>{}</td><td>{}</td><td>{}</td></tr>",
        Routes.request(request.id()),
        request.tool(),
        request.actor(),
        state(request),
        Widgets.time(request.expiresAt(), installation.clock().instant()));
  }
}
