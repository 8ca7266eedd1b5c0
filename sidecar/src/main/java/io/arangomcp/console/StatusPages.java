package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.StateSettings;
import io.arangomcp.config.WriteSettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The state of things, and how to connect. Neither page shows a secret. */
record StatusPages(Installation installation, Settings settings) {

  Page status() {
    Optional<String> version = installation.arangoVersion().get();
    String records =
        settings
            .find(StateSettings.DATABASE)
            .map(name -> "Its records are in database " + name + ".")
            .orElse("Its records are in memory, and end with the process.");
    Html body =
        Html.of(
            """
            <div class="tiles">{}{}{}</div>
            <section class="card"><h2>Policy</h2><dl class="facts">{}</dl></section>
            <section class="card"><h2>Access rules</h2>{}</section>""",
            arango(version),
            version.isPresent() ? foxx() : tile("Foxx", "plain", "Unknown", "It needs ArangoDB."),
            tile(Product.NAME, "good", Product.VERSION, records),
            policy(),
            rules());
    return new Page(Page.Section.STATUS, body);
  }

  private Html arango(Optional<String> version) {
    String database = "Database " + settings.get(ConnectionSettings.DATABASE);
    String silent = database + " does not answer. `arangodb-mcp doctor` says why.";
    return version.isPresent()
        ? tile("ArangoDB", "good", version.get(), database + " answers.")
        : tile("ArangoDB", "bad", "Not ready", silent);
  }

  private Html foxx() {
    try {
      String status = installation.foxxStatus().get();
      String rest = status.substring(1).replaceAll("\\s*\n\\s*", "; ");
      String sentence = Character.toUpperCase(status.charAt(0)) + rest + ".";
      return status.contains("scripts run in Foxx")
          ? tile("Foxx", "good", "In use", sentence)
          : tile("Foxx", "plain", "Worker in use", sentence);
    } catch (Failure e) {
      return tile("Foxx", "plain", "Unknown", e.getMessage());
    }
  }

  private static Html tile(String title, String tone, String value, String text) {
    String template =
        "<section class=\"card tile\"><h2>{}</h2><strong><i class=\"dot {}\"></i>{}</strong><p>{}</p></section>";
    return Html.of(template, title, tone, value, withCommands(text));
  }

  /** Messages that are also printed in a terminal put a command between backticks. */
  private static Stream<Html> withCommands(String text) {
    String[] parts = text.split("`", -1);
    return IntStream.range(0, parts.length)
        .mapToObj(i -> i % 2 == 0 ? Html.of("{}", parts[i]) : Html.of("<code>{}</code>", parts[i]));
  }

  private List<Html> policy() {
    JsonNode policy = installation.gate().exposure().summary(installation.viewer());
    Duration undo = settings.get(WriteSettings.UNDO_LIFETIME);
    Optional<Integer> cap = settings.find(WriteSettings.MAX_CHANGES);
    return List.of(
        fact("Profile", policy.path("profile").asText()),
        fact("Extra toolsets", listed(policy.path("toolsets"))),
        fact("Denied tools", listed(policy.path("denied_tools"))),
        fact("Denied categories", listed(policy.path("denied_categories"))),
        fact("Confirmation mode", Texts.lowerCase(PolicySettings.confirmationMode(settings))),
        fact("Cap on one write", cap.map(most -> Widgets.counted(most, "document")).orElse("none")),
        fact("Undo", undo.isZero() ? "off" : "for " + Widgets.span(undo)));
  }

  private static Html fact(String name, String value) {
    return Html.of("<dt>{}</dt><dd>{}</dd>", name, value);
  }

  private static String listed(JsonNode names) {
    return names.isEmpty() ? "none" : String.join(", ", Json.strings(names));
  }

  private Html rules() {
    if (settings.find(PolicySettings.RULES_FILE).isEmpty()) {
      return Html.of(
          "<p class=\"muted\">None. <code>{}</code> names a file of rules for actors, databases and collections.</p>",
          PolicySettings.RULES_FILE.name());
    }
    String refused = "The latest edit was refused, so these stay in force. ";
    var notice = installation.rules().problem().map(why -> Widgets.notice("bad", refused + why));
    return Html.of("{}<pre>{}</pre>", notice, installation.rules().text());
  }

  Page connect(URI address) {
    Stream<Html> snippets =
        installation.clients().apply(address).stream().map(StatusPages::snippet);
    return new Page(Page.Section.CONNECT, Html.of("{}", snippets));
  }

  private static Html snippet(Installation.ClientSettings client) {
    return Html.of(
        """
        <section class="card snippet">
        <header><h2>{}</h2><span class="muted">{}</span><button type="button" data-copy hidden>Copy</button></header>
        <pre>{}</pre>
        </section>""",
        client.client(),
        client.file(),
        client.text());
  }
}
