package io.arangomcp.tools.api;

import static io.arangomcp.testing.CatalogueClient.withApi;
import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testing.CatalogueClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The HTTP API's import is as safe as the bulk tools, and answers as ArangoDB's route does. */
class RawImportTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private CatalogueClient api;

  @BeforeEach
  void start() {
    sandbox.collection("stock", "{_key: 'nut', count: 5, box: {row: 1}}");
    api =
        new CatalogueClient(sandbox.start("admin", withApi(sandbox, "MCP_PREVIEW_SECONDS", "60")));
  }

  @Test
  void itIsPreviewedCappedAndUndone() {
    JsonNode before = sandbox.stored("stock");
    String rows =
        "collection: 'stock', onDuplicate: 'update', _body: [{_key: 'nut', count: null, box: {shelf: 2}}, {_key: 'pin'}]";

    JsonNode preview = api.execute("importData", "{" + rows + "}", "dry_run", true).data();
    api.confirmed("importData", "{" + rows + ", max_changes: 1}").error("max_changes_exceeded");
    assertThat(sandbox.stored("stock")).isEqualTo(before);
    ToolReply real = api.confirmed("importData", "{" + rows + "}");

    assertThat(each(preview.path("sample"), "change")).containsExactly("updated", "inserted");
    assertThat(real.data())
        .isEqualTo(
            json(
                "{error: false, created: 1, errors: 0, empty: 0, updated: 1, ignored: 0, details: []}"));
    assertThat(sandbox.stored("stock"))
        .isEqualTo(json("[{_key: 'nut', count: null, box: {row: 1, shelf: 2}}, {_key: 'pin'}]"));
    api.client().confirmed("undo-change", "change_id", real.meta().path("change_id")).data();
    assertThat(sandbox.stored("stock")).isEqualTo(before);
  }

  @Test
  void whatAPartialImportWroteIsForeseenAndUndone() {
    String rows = "{collection: 'stock', _body: [{_key: 'pin'}, {_key: 'nut'}, 7]}";

    ToolReply preview = api.execute("importData", rows, "dry_run", true);
    assertThat(sandbox.stored("stock")).hasSize(1);
    ToolReply real = api.execute("importData", rows);

    preview.error("partial_failure");
    real.error("partial_failure");
    assertThat(preview.details().at("/would_fail/result")).isEqualTo(real.details().path("result"));
    assertThat(real.details().at("/result/details/0").asText())
        .isEqualTo("at position 3: invalid JSON type (expecting object), offending document: 7");
    assertThat(real.details().at("/result/details/1").asText())
        .startsWith(
            "at position 1: creating document failed with error 'unique constraint violated")
        .endsWith("offending document: {\"_key\":\"nut\"}");
    api.client().confirmed("undo-change", "change_id", real.meta().path("change_id")).data();
    assertThat(sandbox.stored("stock")).hasSize(1);
  }

  @Test
  void aCompleteImportWritesAllOrNothing() {
    api.execute("importData", "{collection: 'stock', complete: true, _body: [{}, {_key: 'nut'}]}")
        .error("1210");
    api.execute("importData", "{collection: 'stock', complete: true, _body: [{}, 7]}")
        .error("1227");

    assertThat(sandbox.stored("stock")).hasSize(1);
  }

  @Test
  void ignoreCoversEveryUniqueIndex() {
    sandbox
        .db()
        .post(
            "/_api/index?collection=stock",
            json("{type: 'persistent', fields: ['count'], unique: true}"))
        .ok();

    JsonNode answer =
        api.execute(
                "importData",
                "{collection: 'stock', onDuplicate: 'ignore', complete: true, _body: [{_key: 'nut'}, {_key: 'pin', count: 5}, {count: 6}]}")
            .data();

    assertThat(answer.path("ignored").asInt()).isEqualTo(2);
    assertThat(answer.path("created").asInt()).isOne();
  }

  @Test
  void prefixesCompleteOnlyTheBareEndsOfEdges() {
    sandbox.edgeCollection("fits");
    String rest =
        "fromPrefix: 'stock', toPrefix: 'bins/', _body: [{_key: 'a', _from: 'nut', _to: 7}, {_key: 'b', _from: 'x/y', _to: 'top'}, {name: 'some name'}]}";

    ToolReply edges = api.execute("importData", "{collection: 'fits', " + rest);

    assertThat(sandbox.stored("fits"))
        .isEqualTo(
            json(
                "[{_key: 'a', _from: 'stock/nut', _to: 'bins/7'}, {_key: 'b', _from: 'x/y', _to: 'bins/top'}]"));
    assertThat(edges.details().at("/result/details/0").asText())
        .isEqualTo(
            "at position 3: missing '_from' or '_to' attribute, offending document: {\"name\":\"some name\"}");
  }
}
