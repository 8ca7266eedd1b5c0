package io.arangomcp.tools.collection;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.schema.SchemaRule;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.operations.ScriptRuntime;
import io.arangomcp.testing.InBothRuntimes;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Runtimes;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CollectionSchemasTest {
  private static final JsonNode SCHEMA =
      json(
          """
          {$schema: 'http://json-schema.org/draft-07/schema#', type: 'object', required: ['name'], additionalProperties: false,
           properties: {name: {type: 'string'}, age: {type: 'number', minimum: 0}, home: {$ref: '#/definitions/place'}},
           definitions: {place: {type: 'object', required: ['city'], properties: {phones: {items: {pattern: '^[0-9]+$'}}}}}}""");
  private static final String ANN = "{_key: 'ann', name: 'Ann', home: {city: 'Oslo'}}";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private McpClient client;

  @BeforeEach
  void start() {
    client = sandbox.start("operator");
    client.call("create-collection", "collection_name", "people", "schema", SCHEMA).data();
    write("create-document", ANN).data();
  }

  private ToolReply write(String tool, String document, Object... more) {
    return client.call(
        tool,
        Json.object(more)
            .put("collection_name", "people")
            .<ObjectNode>set("document_data", json(document)));
  }

  private ToolReply query(String aql, String bindVars) {
    return client.confirmed("execute-aql-query", "aql_query", aql, "bind_vars", json(bindVars));
  }

  private static List<String> failingFields(ToolReply reply) {
    List<String> fields = each(reply.details().path("violations"), "field");
    assertThat(fields).allMatch(reply.error("1620")::contains);
    return fields;
  }

  private void assertOnlyAnnIsStored() {
    assertThat(sandbox.stored("people")).isEqualTo(json("[" + ANN + "]"));
  }

  @Test
  void arangoDbItselfEnforcesTheSchema() {
    assertThat(sandbox.db().post("/_api/document/people", Map.of("age", 1)).errorNum())
        .isEqualTo(1620);
    client.call("create-collection", "collection_name", "people", "schema", SCHEMA).data();
    assertThat(
            client
                .call(
                    "create-collection",
                    "collection_name",
                    "people",
                    "schema",
                    json("{required: ['x']}"))
                .error("tool_error"))
        .contains("set-collection-schema");
  }

  @Test
  void everyDocumentWriteNamesTheFailingFields() {
    assertThat(
            failingFields(
                write(
                    "create-document", "{age: -1, pet: 1, home: {city: 'x', phones: ['1', 'a']}}")))
        .containsExactlyInAnyOrder("name", "age", "pet", "home.phones[1]");
    assertThat(failingFields(write("update-document", "{_key: 'ann', age: 'old', home: {zip: 1}}")))
        .containsExactly("age");
    assertThat(
            failingFields(
                write("update-document", "{_key: 'ann'}", "remove_fields", List.of("home.city"))))
        .containsExactly("home.city");
    assertThat(failingFields(write("replace-document", "{_key: 'ann', age: 1}")))
        .containsExactly("name");
    assertThat(
            failingFields(
                write("upsert-document", "{name: 5}", "search_fields", json("{name: 'Ann'}"))))
        .containsExactly("name");

    ToolReply bulk =
        client.call(
            "create-documents-bulk",
            "collection_name",
            "people",
            "documents_data",
            json("[{_key: 'ann', name: 'A'}, {name: 'B', age: -2}]"));
    assertThat(bulk.details().at("/results/1/error").asText()).contains("field \"age\"", "minimum");
    assertOnlyAnnIsStored();
  }

  @Test
  void aqlNamesTheFieldsThatItStatesAndBlamesNoneThatItComputes() {
    assertThat(failingFields(query("INSERT {name: CONCAT('a', 'b'), age: -1} INTO people", "{}")))
        .containsExactly("age");
    assertThat(
            failingFields(
                query(
                    "FOR row IN @rows INSERT {name: row.name} INTO @@c",
                    "{rows: [{name: 'ok'}, {name: 1}], '@c': 'people'}")))
        .containsExactly("name");
    assertThat(
            failingFields(
                query("FOR p IN people UPDATE p WITH {age: @age} IN people", "{age: 'old'}")))
        .containsExactly("age");
    assertThat(
            failingFields(query("UPSERT {name: 'Bo'} INSERT {age: 1} UPDATE {} IN people", "{}")))
        .containsExactly("name");
    assertThat(
            failingFields(
                query(
                    "INSERT MERGE({name: 1, age: 1}, UNSET(@more, 'pet')) INTO people",
                    "{more: {name: 'ok', age: -1, pet: 1}}")))
        .containsExactly("age");
    assertThat(
            query("FOR p IN people UPDATE p WITH {age: LOWER(p.name)} IN people", "{}")
                .error("1620"))
        .contains("validate-document")
        .doesNotContain("field \"");
    assertOnlyAnnIsStored();
  }

  @InBothRuntimes
  void anOperationNamesTheFailingFields(ScriptRuntime runtime) {
    Runtimes.use(sandbox, runtime);

    ToolReply reply =
        client.call(
            "apply-changes",
            "changes",
            json(
                """
                [{action: 'insert', collection_name: 'people', document_data: {name: 'Bo'}},
                 {action: 'update', collection_name: 'people', document_key: 'ann', document_data: {age: -1}}]
                """));

    assertThat(reply.error("1620")).contains("changes[1]", "field \"age\"", "Nothing was changed");
    assertThat(
            sandbox
                .start("rag")
                .call(
                    "upsert-entity", "collection_name", "people", "search_fields", json("{age: 3}"))
                .error("1620"))
        .contains("field \"name\"");
    assertOnlyAnnIsStored();
  }

  @Test
  void validationCannotBeSkipped() {
    for (String aql :
        List.of(
            "INSERT {} INTO people OPTIONS {skipDocumentValidation: true}",
            "FOR x IN 1..1 LET y = (REPLACE {_key: 'ann'} IN people OPTIONS {'skipDocumentValidation': 1}) RETURN y",
            "UPSERT {a: 1} INSERT {} UPDATE {} IN people OPTIONS {[CONCAT('skipDocument', 'Validation')]: true}")) {
      assertThat(query(aql, "{}").error("aql_policy_denied")).contains("skipDocumentValidation");
    }
    write("create-document", "{a: 1}", "skipDocumentValidation", true)
        .error("tool_execution_error");
    assertThatThrownBy(
            () ->
                Request.post("_api", "document", "people")
                    .parameter("skipDocumentValidation", true))
        .isInstanceOf(Failure.class);
    assertOnlyAnnIsStored();
  }

  @Test
  void aScriptCannotSkipValidationWithOptionsThatItIsHanded() {
    McpClient scripting = sandbox.start("operator", "ENABLE_JS_TRANSACTIONS", "true");

    ToolReply reply =
        scripting.confirmed(
            "execute-transaction",
            "command",
            "function (options) { require('@arangodb').db.people.insert({}, options); }",
            "params",
            json("{skipDocumentValidation: true}"),
            "write",
            List.of("people"));

    assertThat(reply.isError()).isTrue();
    assertThat(reply.text()).contains("leave out skipDocumentValidation");
    assertOnlyAnnIsStored();
  }

  @Test
  void anEdgeOfANamedGraphNamesItsFieldsToo() {
    client
        .call(
            "create-collection",
            "collection_name",
            "knows",
            "collection_type",
            "edge",
            "schema",
            json("{required: ['since']}"))
        .data();
    sandbox
        .db()
        .post(
            "/_api/gharial",
            json(
                "{name: 'social', edgeDefinitions: [{collection: 'knows', from: ['people'], to: ['people']}]}"))
        .ok();

    ToolReply reply =
        sandbox
            .start("admin")
            .call(
                "create-edge",
                "graph_name",
                "social",
                "edge_collection_name",
                "knows",
                "from_vertex_id",
                "people/ann",
                "to_vertex_id",
                "people/ann");

    assertThat(failingFields(reply)).containsExactly("since");
    assertThat(sandbox.stored("knows")).isEmpty();
  }

  @Test
  void aPatternThatBacktracksWithoutEndIsStopped() {
    SchemaRule rule =
        SchemaRule.of(
            json("{properties: {a: {pattern: '^(.*a){30}$'}}}"),
            Deadline.in(Duration.ofMillis(100)));

    assertThatThrownBy(() -> rule.violations(Json.object("a", "a".repeat(60) + "!")))
        .isInstanceOf(Failure.class);
  }

  @Test
  void validatesWithoutWriting() {
    sandbox.collection("free");

    JsonNode bad = write("validate-document", "{_key: 'k', age: -1}").data();

    assertThat(
            write("validate-document", "{_key: 'k', name: 'K'}").data().path("valid").asBoolean())
        .isTrue();
    assertThat(bad.path("valid").asBoolean()).isFalse();
    assertThat(each(bad.path("errors"), "keyword"))
        .containsExactlyInAnyOrder("required", "minimum");
    assertThat(
            client
                .call("validate-document", "collection_name", "free", "document_data", json("{}"))
                .data()
                .path("note")
                .asText())
        .contains("no schema");
    client
        .call("validate-document", "collection_name", "nobody", "document_data", json("{}"))
        .error("tool_error");
    assertOnlyAnnIsStored();
  }

  @Test
  void changesAndRemovesASchemaOnlyWhenConfirmed() {
    client
        .call("set-collection-schema", "collection_name", "people", "schema", json("{}"))
        .error("confirmation_required");
    write("create-document", "{a: 1}").error("1620");

    client
        .confirmed(
            "set-collection-schema",
            "collection_name",
            "people",
            "schema",
            json("{required: ['b']}"),
            "level",
            "new",
            "message",
            "Needs b.")
        .data();
    assertThat(write("create-document", "{a: 1}").error("1620"))
        .startsWith("Needs b.")
        .contains("field \"b\"");
    write("update-document", "{_key: 'ann', a: 1}").data();

    assertThat(
            client
                .confirmed(
                    "set-collection-schema", "collection_name", "people", "schema", json("{}"))
                .data()
                .path("schema")
                .isNull())
        .isTrue();
    write("create-document", "{a: 1}").data();
  }

  @Test
  void refusesWhatArangoDbWouldIgnoreOrChokeOn() {
    Map<String, String> refusals =
        Map.ofEntries(
            Map.entry("{properties: {a: {const: 1}}}", "enum with one value"),
            Map.entry("{items: [{anyOf: [{propertyNames: {}}]}]}", "#/items/0/anyOf/0"),
            Map.entry("{requierd: ['a']}", "Did you mean required?"),
            Map.entry("{properties: {a: {format: 'uuid'}}}", "only formats"),
            Map.entry("{properties: {a: {exclusiveMinimum: 0}}}", "draft 4"),
            Map.entry("{properties: {a: true}}", "draft 4"),
            Map.entry("{properties: {a: {pattern: '('}}}", "regular expression"),
            Map.entry("{properties: {a: {$ref: '#', minimum: 1}}}", "beside $ref"),
            Map.entry("{$ref: 'other.json'}", "no other schema"),
            Map.entry("{$ref: '#/definitions/gone'}", "not in it"),
            Map.entry("{allOf: [{$ref: '#'}]}", "circle"),
            Map.entry("{allOf: [{required: ['_key']}]}", "system attributes"),
            Map.entry("{rule: {}, level: 'strict'}", "wrapper"));

    refusals.forEach(
        (schema, reason) -> {
          assertThat(
                  client
                      .call("create-collection", "collection_name", "other", "schema", json(schema))
                      .error("tool_error"))
              .contains(reason);
          assertThat(
                  client
                      .call(
                          "set-collection-schema",
                          "collection_name",
                          "people",
                          "schema",
                          json(schema))
                      .error("tool_error"))
              .contains(reason);
        });

    assertThat(sandbox.db().get("/_api/collection/other").status()).isEqualTo(404);
    client
        .call(
            "create-collection",
            "collection_name",
            "other",
            "schema",
            json(
                "{properties: {const: {enum: [{if: 1}]}, child: {$ref: '#'}, link: {required: ['_key']}}}"))
        .data();
  }
}
