package io.arangomcp.simulator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import io.arangomcp.simulator.store.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * {@code POST /_api/import}, which ignores stream transactions and answers 201 despite failures.
 */
public final class ImportApi {
  private final Request request;
  private final Documents documents;
  private final ObjectNode counts =
      Json.object()
          .put("error", false)
          .put("created", 0)
          .put("errors", 0)
          .put("empty", 0)
          .put("updated", 0)
          .put("ignored", 0);
  private final List<String> details = new ArrayList<>();

  private ImportApi(Request request, Documents documents) {
    this.request = request;
    this.documents = documents;
  }

  public static void register(Router router) {
    router.add(
        "POST /_api/import",
        request -> {
          if (request.parameter("collection").isEmpty()) {
            throw new SimulatedError(
                400,
                1204,
                "'collection' is missing, expecting /_api/import?collection=<identifier>");
          }
          return request
              .database()
              .transact(
                  request.caller(),
                  transaction ->
                      new ImportApi(request, transaction.write(request.parameter("collection")))
                          .run());
        });
  }

  private Reply run() {
    if (request.flag("overwrite")) {
      documents.truncate();
    }
    String text = new String(request.body(), UTF_8);
    switch (request.parameter("type")) {
      case "list", "array" -> importArray();
      case "documents" -> importLines(text.lines().toList(), UnaryOperator.identity());
      case "auto" -> {
        if (text.stripLeading().startsWith("[")) {
          importArray();
        } else {
          importLines(text.lines().toList(), UnaryOperator.identity());
        }
      }
      case "" -> importTable(text.lines().toList());
      default -> throw ErrorCode.HTTP_BAD_PARAMETER.withMessage("invalid value for 'type'");
    }
    return Reply.json(
        201, request.flag("details") ? counts.set("details", Json.array(details)) : counts);
  }

  private void importArray() {
    JsonNode items = request.json();
    if (!items.isArray()) {
      throw ErrorCode.HTTP_BAD_PARAMETER.withMessage("expecting a JSON array in the request");
    }
    for (int i = 0; i < items.size(); i++) {
      importOne(items.get(i), i);
    }
  }

  private void importTable(List<String> lines) {
    if (lines.size() < 2) {
      throw ErrorCode.HTTP_BAD_PARAMETER.withMessage("no JSON array found in second line");
    }
    JsonNode names = Json.read(lines.getFirst().getBytes(UTF_8));
    if (!names.isArray() || names.isEmpty() || !names.valueStream().allMatch(JsonNode::isTextual)) {
      throw ErrorCode.HTTP_BAD_PARAMETER.withMessage("no JSON string array found in first line");
    }
    importLines(
        lines.subList(1, lines.size()),
        values -> {
          if (!values.isArray()
              || (values.size() != names.size() && !request.flag("ignoreMissing"))) {
            throw ErrorCode.HTTP_BAD_PARAMETER.withMessage(
                "wrong number of JSON values (got "
                    + values.size()
                    + ", expected "
                    + names.size()
                    + ")");
          }
          ObjectNode document = Json.object();
          IntStream.range(0, names.size())
              .filter(values::hasNonNull)
              .forEach(i -> document.set(names.get(i).asText(), values.get(i)));
          return document;
        });
  }

  private void importLines(List<String> lines, UnaryOperator<JsonNode> toDocument) {
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isBlank()) {
        count("empty");
        continue;
      }
      JsonNode document;
      try {
        document = toDocument.apply(Json.read(lines.get(i).getBytes(UTF_8)));
      } catch (SimulatedError e) {
        fail(e, i + 1, e.getMessage() + ", offending document: " + lines.get(i));
        continue;
      }
      importOne(document, i);
    }
  }

  private void importOne(JsonNode item, int index) {
    if (!(item instanceof ObjectNode document)) {
      fail(
          ErrorCode.DOCUMENT_TYPE_INVALID.error(),
          index + 1,
          "invalid JSON type (expecting object), offending document: " + item);
      return;
    }
    if (documents.collection().edge()) {
      if (!document.path("_from").isTextual() || !document.path("_to").isTextual()) {
        fail(
            ErrorCode.INVALID_EDGE_ATTRIBUTE.error(),
            index + 1,
            "missing '_from' or '_to' attribute, offending document: " + item);
        return;
      }
      prefix(document, "_from", request.parameter("fromPrefix"));
      prefix(document, "_to", request.parameter("toPrefix"));
    }
    try {
      Change change =
          documents.insert(
              document, new WriteOptions(true, true, request.parameter("onDuplicate"), null));
      count(change.before() == null ? "created" : change.after() == null ? "ignored" : "updated");
    } catch (SimulatedError e) {
      // Unlike a malformed document, one that cannot be stored is counted from zero.
      SimulatedError plain =
          e.is(ErrorCode.UNIQUE_CONSTRAINT_VIOLATED)
              ? ErrorCode.UNIQUE_CONSTRAINT_VIOLATED.error()
              : e;
      fail(
          plain,
          index,
          "creating document failed with error '"
              + plain.getMessage()
              + "', offending document: "
              + item);
    }
  }

  private void prefix(ObjectNode edge, String end, String collection) {
    String id = edge.path(end).asText();
    if (!collection.isEmpty() && (!id.contains("/") || request.flag("overwriteCollectionPrefix"))) {
      edge.put(end, collection.replaceFirst("/$", "") + "/" + id.substring(id.indexOf('/') + 1));
    }
  }

  private void fail(SimulatedError error, int position, String detail) {
    if (request.flag("complete") || error.is(ErrorCode.NOT_IMPLEMENTED)) {
      throw error;
    }
    count("errors");
    details.add("at position " + position + ": " + detail);
  }

  private void count(String outcome) {
    counts.put(outcome, counts.path(outcome).asInt() + 1);
  }
}
