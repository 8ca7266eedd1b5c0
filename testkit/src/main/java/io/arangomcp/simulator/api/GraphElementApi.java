package io.arangomcp.simulator.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.store.Change;
import io.arangomcp.simulator.store.Documents;
import io.arangomcp.simulator.store.Graph;
import io.arangomcp.simulator.store.Names;
import io.arangomcp.simulator.store.StreamTransactions;
import io.arangomcp.simulator.store.Transaction;
import io.arangomcp.simulator.store.WriteOptions;
import java.util.List;
import java.util.function.BiFunction;

/** Vertices and edges through a named graph, which keeps edges from dangling. */
public record GraphElementApi(StreamTransactions transactions) {
  private static final List<String> ENDS = List.of("_from", "_to");

  public void register(Router router) {
    for (String kind : List.of("vertex", "edge")) {
      router.add(
          "GET /_api/gharial/*/" + kind + "/*/*", request -> serve(request, GraphElementApi::read));
      router.add(
          "POST /_api/gharial/*/" + kind + "/*", request -> serve(request, GraphElementApi::write));
      router.add(
          "PUT|PATCH /_api/gharial/*/" + kind + "/*/*",
          request -> serve(request, GraphElementApi::write));
      router.add(
          "DELETE /_api/gharial/*/" + kind + "/*/*",
          request -> serve(request, GraphElementApi::remove));
    }
  }

  private Reply serve(Request request, BiFunction<Request, Transaction, Reply> handler) {
    Graph graph = GraphApi.graph(request);
    String collection = request.database().collection(request.segment(4)).name();
    if (!(isEdge(request) ? graph.edgeCollections() : graph.vertexCollections())
        .contains(collection)) {
      throw isEdge(request)
          ? ErrorCode.GRAPH_EDGE_COLLECTION_NOT_USED.error()
          : ErrorCode.GRAPH_REFERENCED_VERTEX_COLLECTION_NOT_PART_OF_THE_GRAPH.error();
    }
    try {
      return request.transact(transactions, transaction -> handler.apply(request, transaction));
    } catch (SimulatedError e) {
      return e.is(ErrorCode.CONFLICT) && request.revision("if-match") != null
          ? Reply.error(412, e)
          : Reply.error(e);
    }
  }

  private static Reply read(Request request, Transaction transaction) {
    ObjectNode document =
        transaction.read(request.segment(4)).get(request.segment(5), request.revision("if-match"));
    String revision = document.path("_rev").asText();
    return (revision.equals(request.revision("if-none-match"))
            ? Reply.empty(304)
            : Reply.ok(Json.object().set(request.segment(3), document)))
        .header("etag", revision);
  }

  private static Reply write(Request request, Transaction transaction) {
    JsonNode body = request.json();
    Documents documents = transaction.write(request.segment(4));
    if (isEdge(request)) {
      ENDS.stream()
          .map(body::path)
          .filter(JsonNode::isTextual)
          .forEach(end -> requireVertex(request, transaction, end.asText()));
    }
    boolean insert = request.method().equals("POST");
    Change change =
        insert
            ? documents.insert(body, WriteOptions.DEFAULT)
            : DocumentApi.change(
                request, documents, request.segment(5), request.revision("if-match"), body);
    ObjectNode reply =
        DocumentApi.withVersions(
            request, change, Json.object().set(request.segment(3), change.header()));
    return Reply.success(DocumentApi.status(request, documents, insert ? 201 : 200), reply)
        .header("etag", change.document().path("_rev").asText());
  }

  private static Reply remove(Request request, Transaction transaction) {
    Documents documents = transaction.write(request.segment(4));
    Change change = documents.remove(request.segment(5), request.revision("if-match"));
    String id = change.document().path("_id").asText();
    for (Graph graph : request.database().graphs().all()) {
      for (String collection : graph.edgeCollections()) {
        for (String end : ENDS) {
          transaction
              .read(collection)
              .edges(end, id)
              .forEach(
                  edge -> transaction.write(collection).remove(edge.path("_key").asText(), null));
        }
      }
    }
    return Reply.success(
        DocumentApi.status(request, documents, 200),
        DocumentApi.withVersions(request, change, Json.object().put("removed", true)));
  }

  private static void requireVertex(Request request, Transaction transaction, String id) {
    if (!Names.isDocumentId(id)) {
      throw ErrorCode.INVALID_EDGE_ATTRIBUTE.error();
    }
    String[] parts = id.split("/", 2);
    if (!GraphApi.graph(request).vertexCollections().contains(parts[0])) {
      throw ErrorCode.GRAPH_REFERENCED_VERTEX_COLLECTION_NOT_PART_OF_THE_GRAPH.error();
    }
    transaction.read(parts[0]).get(parts[1], null);
  }

  private static boolean isEdge(Request request) {
    return request.segment(3).equals("edge");
  }
}
