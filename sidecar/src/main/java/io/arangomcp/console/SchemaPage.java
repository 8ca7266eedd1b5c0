package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.gate.Outcome;
import io.arangomcp.gate.tool.Client;
import java.util.List;
import java.util.stream.Collectors;

/** What {@code describe-schema} says of one database, drawn and listed. */
record SchemaPage(Installation installation) {

  Page of(BrowserRequest browser) {
    String asked = browser.query("database");
    String database =
        asked.isEmpty() ? installation.settings().get(ConnectionSettings.DATABASE) : asked;
    return new Page(Page.Section.SCHEMA, Html.of("{}{}", chooser(database), described(database)));
  }

  private Outcome.Success call(String tool, ObjectNode arguments) {
    return ToolCalls.success(
        installation.gate(), installation.viewer(), Client.silent(), tool, arguments);
  }

  private Html chooser(String current) {
    List<String> names;
    try {
      names = Json.strings(call("list-databases", Json.object()).data().path("databases"));
    } catch (Failure denied) {
      names = List.of(current);
    }
    return Html.of(
        """
        <form class="chooser" action="{}">
        <label for="database">Database</label><select id="database" name="database">{}</select><button>Show</button>
        </form>""",
        Routes.SCHEMA,
        names.stream().map(name -> option(name, name.equals(current))));
  }

  private static Html option(String name, boolean selected) {
    return Html.of("<option value=\"{}\"{}>{}</option>", name, selected ? " selected" : "", name);
  }

  private Html described(String database) {
    Outcome.Success described;
    try {
      described = call("describe-schema", Json.object("database_name", database));
    } catch (Failure e) {
      return Widgets.notice("bad", e.getMessage());
    }
    List<JsonNode> collections = described.data().path("collections").valueStream().toList();
    if (collections.isEmpty()) {
      return Widgets.empty("No collections", "This database has none, or the rules hide them.");
    }
    return Html.of(
        """
        {}<section class="card">{}
        <p class="muted">Counts are exact. Links come from the first {} edges of each edge collection.</p></section>
        <section class="card"><table class="list">
        <thead><tr><th>Collection</th><th>Type</th><th>Links</th><th class="end">Documents</th></tr></thead>
        <tbody>{}</tbody></table></section>""",
        Html.when(
            described.meta().path("policy").has("truncation"),
            "<p class=\"notice warn\">This database has more collections than these {}.</p>",
            collections.size()),
        SchemaDrawing.of(collections),
        described.data().path("sample_size"),
        collections.stream().map(SchemaPage::row));
  }

  private static Html row(JsonNode collection) {
    return Html.of(
        "<tr><td><code>{}</code></td><td>{}</td><td>{}</td><td class=\"end\">{}</td></tr>",
        collection.path("name"),
        collection.path("type"),
        collection
            .path("links")
            .valueStream()
            .map(link -> link.path("from").asText() + " → " + link.path("to").asText())
            .collect(Collectors.joining(", ")),
        Widgets.number(collection.path("count").asLong()));
  }
}
