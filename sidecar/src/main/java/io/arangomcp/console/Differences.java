package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.access.write.Steps;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A preview as a person reads it: how much changes, and each sampled field before and after. */
final class Differences {
  private static final int LONGEST_LINE = 80;

  private Differences() {}

  /** As JSON, so that the text "1" does not look like the number. */
  static String written(JsonNode value) {
    String compact = Json.text(value);
    return compact.length() <= LONGEST_LINE ? compact : value.toPrettyString();
  }

  static Html of(JsonNode preview) {
    long total = preview.path("would_change").asLong();
    JsonNode loss = preview.path("would_lose");
    JsonNode sample = preview.path("sample");
    return Html.of(
        "<div class=\"effect\"><strong>{}{} would change</strong>{}{}</div>{}{}{}{}{}{}{}{}{}{}",
        preview.has("incomplete") ? "At least " : "",
        Widgets.counted(total, "document"),
        Stream.of("inserted", "updated", "removed")
            .filter(kind -> preview.path(kind).asLong() > 0)
            .map(kind -> kind(kind, Widgets.number(preview.path(kind).asLong()) + " " + kind)),
        Stream.of(preview, loss).map(Differences::collections),
        Html.when(
            loss.isObject(),
            "<p class=\"notice bad\">This would {} <code>{}</code>, and lose {}.</p>",
            loss.path("action"),
            loss.path("name"),
            Widgets.counted(loss.path("documents").asLong(), "document")),
        Html.when(
            preview.has("incomplete"),
            "<p class=\"notice bad\">{}</p>",
            preview.path("incomplete")),
        Html.when(
            preview.has("would_fail"),
            "<p class=\"notice warn\">Some items would fail. Once approved, the call would answer: {}</p>",
            preview.at("/would_fail/message")),
        Html.when(
            preview.has("not_undoable"),
            "<p class=\"notice warn\">It cannot be undone, because {}.</p>",
            preview.path("not_undoable")),
        Html.when(
            preview.has("would_break"),
            "<p class=\"notice warn\">{}</p>",
            preview.path("would_break")),
        Stream.of("undo_recomputes", "recomputed_fields")
            .filter(preview::has)
            .map(
                name ->
                    Html.of(
                        "<p class=\"notice warn\">The undo gives new values to the computed fields <code>{}</code>.</p>",
                        Json.text(preview.get(name)))),
        Html.when(
            preview.has("by_field") && total > 1,
            "<ul>{}</ul>",
            preview
                .path("by_field")
                .valueStream()
                .map(sentence -> Html.of("<li>{}</li>", sentence))),
        Html.when(
            preview.has("steps"),
            "<ol>{}</ol>",
            preview
                .path("steps")
                .valueStream()
                .map(step -> Html.of("<li><code>{}</code></li>", Steps.Step.of(step).describe()))),
        sample.valueStream().map(Differences::document),
        Html.when(
            !sample.isEmpty() && sample.size() < total,
            "<p class=\"muted\">These are the first {} of {}.</p>",
            sample.size(),
            Widgets.number(total)));
  }

  /** How many documents in each collection, from anything that has counts. */
  static Html collections(JsonNode counts) {
    Stream<Map.Entry<String, JsonNode>> shared =
        counts
            .path("shared")
            .valueStream()
            .map(
                group ->
                    Map.entry(
                        String.join(" + ", Json.strings(group.path("collections"))),
                        group.path("total")));
    return Html.of(
        "{}",
        Stream.concat(counts.path("collections").propertyStream(), shared)
            .map(
                each ->
                    Html.of(
                        "<span class=\"chip\"><code>{}</code> {}</span>",
                        each.getKey(),
                        Widgets.number(each.getValue().asLong()))));
  }

  private static Html kind(String kind, String label) {
    return Widgets.badge(
        switch (kind) {
          case "inserted" -> "good";
          case "removed" -> "bad";
          default -> "warn";
        },
        label);
  }

  private static Html document(JsonNode change) {
    JsonNode before = change.path("before");
    JsonNode after = change.path("after");
    List<String> fields =
        change.has("fields")
            ? Json.strings(change.get("fields"))
            : (after.isObject() ? after : before)
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(name -> !name.equals("_key"))
                .toList();
    return Html.of(
        """
        <table class="diff">
        <caption>{} <code>{}</code></caption>
        <thead><tr><th scope="col">Field</th>{}{}</tr></thead>
        <tbody>{}</tbody>
        </table>""",
        kind(change.path("change").asText(), change.path("change").asText()),
        change.path("id"),
        Html.when(before.isObject(), "<th scope=\"col\">Before</th>"),
        Html.when(after.isObject(), "<th scope=\"col\">After</th>"),
        fields.stream().map(field -> row(field, before, after)));
  }

  private static Html row(String field, JsonNode before, JsonNode after) {
    if (before.path(field).equals(after.path(field))) {
      return Html.of(
          "<tr><th scope=\"row\">{}</th><td colspan=\"2\" class=\"muted\">differs in a part that is too large to show</td></tr>",
          field);
    }
    return Html.of(
        "<tr><th scope=\"row\">{}</th>{}{}</tr>",
        field,
        cell(before, field, "<td class=\"old\"><del>{}</del></td>"),
        cell(after, field, "<td class=\"new\"><ins>{}</ins></td>"));
  }

  /** An insert has no column for before, and a removal none for after. */
  private static Html cell(JsonNode version, String field, String filled) {
    return version.has(field)
        ? Html.of(filled, written(version.get(field)))
        : Html.when(version.isObject(), "<td></td>");
  }
}
