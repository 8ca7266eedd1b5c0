package io.arangomcp.tools.transaction;

import static io.arangomcp.testing.TestJson.each;
import static io.arangomcp.testing.TestJson.json;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A client with one stream transaction over notes and links. */
abstract class StreamTransactionFixture {
  static final String COMMIT = "commit-transaction";
  static final String ABORT = "abort-transaction";
  static final JsonNode BEFORE = json("[{_key: 'old'}]");

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  McpClient client;
  String id;

  @BeforeEach
  void createCollections() {
    sandbox.collection("notes", "{_key: 'old'}");
    sandbox.edgeCollection("links");
  }

  void begin(McpClient through) {
    client = through;
    id =
        client
            .call("begin-transaction", "write", List.of("notes", "links"))
            .data()
            .path("transaction_id")
            .asText();
  }

  void begin(String... settings) {
    begin(sandbox.start("admin", settings));
  }

  ToolReply inside(String tool, Object... arguments) {
    return client.call(tool, Json.object(arguments).put("transaction_id", id));
  }

  ToolReply aql(String query) {
    return inside("execute-aql-query", "aql_query", query);
  }

  ToolReply insert(String key) {
    return inside(
        "create-document", "collection_name", "notes", "document_data", Json.object("_key", key));
  }

  ToolReply commit() {
    return client.confirmed(COMMIT, "transaction_id", id);
  }

  String status() {
    return inside("transaction-status").data().path("status").asText();
  }

  List<String> listed() {
    return each(client.call("list-transactions").data().path("transactions"), "id");
  }
}
