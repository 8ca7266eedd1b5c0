package io.arangomcp.tools.document;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("cluster")
class WriteDocumentTest {
  private static final String ANN = "{_key: 'ann', age: 30, home: {city: 'Oslo', zip: 1}}";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private McpClient client;

  @BeforeEach
  void start() {
    sandbox.collection("people", ANN);
    client = sandbox.start("developer");
  }

  private ToolReply write(String tool, String document, Object... more) {
    return client.call(
        tool,
        Json.object(more)
            .put("collection_name", "people")
            .<ObjectNode>set("document_data", json(document)));
  }

  private void assertStored(String documents) {
    assertThat(sandbox.stored("people")).isEqualTo(json("[" + documents + "]"));
  }

  @Test
  void createsUnderTheGivenKeyOrIdAndNeverOverwrites() {
    JsonNode metadata = write("create-document", "{_key: 7, a: null}").data().path("metadata");
    write("create-document", "{_id: 'people/bob'}").data();
    write("create-document", "{_key: 'ann'}").error("1210");

    assertThat(metadata.fieldNames()).toIterable().containsExactly("_id", "_key", "_rev");
    assertStored("{_key: '7', a: null}, " + ANN + ", {_key: 'bob'}");
  }

  @Test
  void refusesDocumentsThatDoNotSayWhatIsMeant() {
    assertThat(write("create-document", "{}").error("tool_error")).contains("empty");
    assertThat(write("create-document", "{_id: 'pets/rex'}").error("tool_error"))
        .contains("not in collection");
    assertThat(write("update-document", "{age: 1}").error("tool_error")).contains("_key or an _id");
    assertThat(write("replace-document", "{_key: 'ann', _id: 'people/bob'}").error("tool_error"))
        .contains("different documents");
    assertThat(write("replace-document", "{_key: 'ann', _rev: 5}").error("tool_error"))
        .contains("_rev");
    write("create-document", "[1]").error("tool_execution_error");
    write("update-document", "{_key: 'zoe', a: 1}").error("1202");
    assertThat(
            client
                .call(
                    "create-document", "collection_name", "nobody", "document_data", json("{a: 1}"))
                .error("tool_error"))
        .contains("no collection");
    assertThat(
            client
                .call(
                    "create-document",
                    "collection_name",
                    "_aqlfunctions",
                    "document_data",
                    json("{a: 1}"))
                .error("tool_error"))
        .contains("system collection");
    assertStored(ANN);
  }

  @Test
  void anUpdateMergesDeeplyAndStoresNulls() {
    JsonNode metadata =
        write("update-document", "{_id: 'people/ann', age: null, home: {zip: 2}}")
            .data()
            .path("metadata");

    assertThat(metadata.fieldNames())
        .toIterable()
        .containsExactly("_id", "_key", "_rev", "_old_rev");
    assertStored("{_key: 'ann', age: null, home: {city: 'Oslo', zip: 2}}");
  }

  @Test
  void aRevisionMakesTheWriteConditional() {
    JsonNode metadata = write("update-document", "{_key: 'ann', age: 31}").data().path("metadata");

    write("update-document", "{_key: 'ann', _rev: %s, age: 1}".formatted(metadata.path("_old_rev")))
        .error("1200");
    write("replace-document", "{_key: 'ann', _rev: %s}".formatted(metadata.path("_old_rev")))
        .error("1200");
    write(
            "replace-document",
            "{_key: 'ann', _rev: %s, fresh: true}".formatted(metadata.path("_rev")))
        .data();

    assertStored("{_key: 'ann', fresh: true}");
  }

  @Test
  void anUpdateRemovesFieldsAndTouchesNothingOnTheWayToAbsentOnes() {
    write(
            "update-document",
            "{_key: 'ann', home: {floor: 3}}",
            "remove_fields",
            List.of("home.zip", "age.years", "work.city"))
        .data();
    assertStored("{_key: 'ann', age: 30, home: {city: 'Oslo', floor: 3}}");

    write("update-document", "{_key: 'ann'}", "remove_fields", List.of("home", "home.city")).data();
    assertStored("{_key: 'ann', age: 30}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"items.0.tmp", "items.0", "items.tmp", "items.0.box.tmp", "home.rooms.-1.tmp"})
  void aRemovalThroughAnArrayIsRefusedAndLeavesItWhole(String field) {
    String withArrays =
        "{_key: 'ann', items: [{tmp: 1, box: {tmp: 2}}], home: {rooms: [{tmp: 3}]}}";
    write("replace-document", withArrays).data();

    assertThat(
            write("update-document", "{_key: 'ann'}", "remove_fields", List.of(field))
                .error("tool_error"))
        .contains("an array is in the way");
    assertStored(withArrays);
  }

  @Test
  void refusesARemovalThatContradictsTheUpdate() {
    assertThat(
            write("update-document", "{_key: 'ann', home: 1}", "remove_fields", List.of("home.zip"))
                .error("tool_error"))
        .contains("also sets");
    assertThat(
            write("update-document", "{_key: 'ann', age: null}", "remove_fields", List.of("home"))
                .error("tool_error"))
        .contains("null values");
    assertThat(
            write("update-document", "{_key: 'ann'}", "remove_fields", List.of("_key"))
                .error("tool_error"))
        .contains("_key");
    assertStored(ANN);
  }

  @Test
  void aDeleteNeedsConfirmation() {
    ObjectNode arguments =
        Json.object("collection_name", "people", "document_key_or_id", "people/ann");

    client.call("delete-document", arguments).error("confirmation_required");
    assertStored(ANN);
    assertThat(client.confirmed("delete-document", arguments).data().at("/metadata/_key").asText())
        .isEqualTo("ann");
    client.confirmed("delete-document", arguments).error("1202");
    assertStored("");
  }

  @Test
  void aReadOnlyProfileHasNoWrites() {
    client = sandbox.start("readonly");

    assertThat(write("create-document", "{a: 1}").isUnavailable()).isTrue();
    assertStored(ANN);
  }

  @Test
  void anUpsertInsertsOnceAndThenUpdates() {
    String bob = "{_key: 'bob', home: {city: 'Rome'}, visits: 1}";
    JsonNode search = json("{'home.city': 'Rome'}");

    JsonNode first =
        write("upsert-document", bob, "search_fields", search, "update_data", json("{visits: 2}"))
            .data();
    JsonNode second =
        write("upsert-document", bob, "search_fields", search, "update_data", json("{visits: 2}"))
            .data();
    write(
            "upsert-document",
            "{_key: 'bob', tall: true}",
            "search_fields",
            search,
            "update_data",
            json("{}"))
        .data();

    assertThat(first.path("was_insert").asBoolean()).isTrue();
    assertThat(second.path("was_insert").asBoolean()).isFalse();
    assertThat(second.at("/document/visits").asInt()).isEqualTo(2);
    assertStored(ANN + ", {_key: 'bob', home: {city: 'Rome'}, visits: 2, tall: true}");
  }

  @Test
  void anUpsertNeverPicksOneOfSeveral() {
    write("upsert-document", "{_key: 'bob', age: 30}", "search_fields", json("{mail: 'b'}")).data();

    assertThat(
            write("upsert-document", "{x: 1}", "search_fields", json("{age: 30}"))
                .error("tool_error"))
        .contains("More than one");
    assertThat(write("upsert-document", "{x: 1}", "search_fields", json("{}")).error("tool_error"))
        .contains("search_fields is empty");
    assertStored(ANN + ", {_key: 'bob', age: 30, mail: 'b'}");
  }

  @Test
  void aTransactionSeesItsOwnWritesAndItsAbortLeavesNothing() {
    String id =
        client
            .call("begin-transaction", "write", List.of("people"))
            .data()
            .path("transaction_id")
            .asText();

    write("create-document", "{_key: 'bob', n: 1, m: 1}", "transaction_id", id).data();
    write(
            "update-document",
            "{_key: 'bob', n: 2}",
            "remove_fields",
            List.of("m"),
            "transaction_id",
            id)
        .data();
    write("upsert-document", "{n: 3}", "search_fields", json("{n: 2}"), "transaction_id", id)
        .data();
    client
        .call(
            "delete-document",
            "collection_name",
            "people",
            "document_key_or_id",
            "ann",
            "transaction_id",
            id)
        .data();
    JsonNode seen =
        client
            .call(
                "read-documents-with-filter",
                "collection_name",
                "people",
                "filters",
                json("{m: null}"),
                "transaction_id",
                id)
            .data();
    JsonNode bob =
        client
            .call(
                "read-document",
                "collection_name",
                "people",
                "document_key_or_id",
                "bob",
                "transaction_id",
                id)
            .data();
    client.call("abort-transaction", "transaction_id", id).data();

    assertThat(each(seen.path("documents"), "_key")).containsExactly("bob");
    assertThat(bob.at("/document/n").asInt()).isEqualTo(3);
    assertStored(ANN);
  }

  @Test
  void anUpsertMatchesAnInnerObjectByItsFieldsAsAqlDoes() {
    write("create-document", "{_key: 'bob', home: {'a.b': 1, city: 'Rome', zip: 100}}").data();

    JsonNode data =
        write(
                "upsert-document",
                "{n: 1}",
                "search_fields",
                json("{home: {city: 'Rome', 'a.b': 1}}"))
            .data();

    assertThat(data.at("/document/_key").asText()).isEqualTo("bob");
    for (String refused : List.of("{home: {zip: {$gt: 1}}}", "{home: {zip: 1}, 'home.zip': 100}")) {
      write("upsert-document", "{n: 2}", "search_fields", json(refused)).error("tool_error");
    }
    assertStored(ANN + ", {_key: 'bob', home: {'a.b': 1, city: 'Rome', zip: 100}, n: 1}");
  }

  @Test
  void anIdWithASecondSlashNamesNoDocument() {
    assertThat(
            client
                .call(
                    "read-document",
                    "collection_name",
                    "people",
                    "document_key_or_id",
                    "people/pets/ann")
                .error("tool_error"))
        .contains("neither a key nor an id");
  }
}
