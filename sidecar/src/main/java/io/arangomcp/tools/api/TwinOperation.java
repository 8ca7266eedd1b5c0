package io.arangomcp.tools.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.gate.policy.Policy;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.tool.Invocation;
import io.arangomcp.gate.tool.Tool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An operation of the HTTP API that one of our tools does. It takes ArangoDB's names for what the
 * tool can do, refuses the rest, and becomes a call of the tool, whose result it has.
 */
record TwinOperation(Route route, Described described, Tool<?> twin) {
  Tool<ObjectNode> tool() {
    Policy policy = twin.policy();
    Map<String, String> targets = targets();
    List<Parameter> parameters =
        targets.keySet().stream().flatMap(name -> parameter(name).stream()).toList();
    return Tool.named(route.id(), Signature.of(parameters))
        .purpose(described.summary())
        .policy(policy.category(), policy.effect(), policy.risk(), policy.reach(), policy.limits())
        .takes(
            Stream.of(SharedArgument.values()).filter(twin::takes).toArray(SharedArgument[]::new))
        .standsFor(twin.name())
        .delegates((_, given) -> new Invocation(twin, reshaped(renamed(given, targets))));
  }

  /** The tool's argument for each parameter; {@code a.b} is a field of an argument. */
  private Map<String, String> targets() {
    Map<String, String> targets = new LinkedHashMap<>();
    for (String mapping : route.parameters()) {
      String[] names = mapping.split(">", 2);
      if (names[0].equals("*")) {
        described.bodyFields().forEach(field -> targets.putIfAbsent(field, names[1] + "." + field));
      } else {
        targets.put(names[0], names[1]);
      }
    }
    return targets;
  }

  private Optional<Parameter> parameter(String name) {
    if (route.pathParameters().contains(name)) {
      return Optional.of(described.inPath(name));
    }
    return name.equals(Route.BODY)
        ? Optional.of(described.wholeBody(described.bodyFields().isEmpty()))
        : described.inQuery(name).or(() -> described.inBody(name));
  }

  private static ObjectNode renamed(ObjectNode given, Map<String, String> targets) {
    ObjectNode arguments = Json.object();
    for (Map.Entry<String, String> target : targets.entrySet()) {
      if (given.has(target.getKey())) {
        String[] path = target.getValue().split("\\.", 2);
        ObjectNode holder = path.length == 1 ? arguments : arguments.withObjectProperty(path[0]);
        holder.set(path[path.length - 1], given.path(target.getKey()).deepCopy());
      }
    }
    return arguments;
  }

  /** The few values that differ in more than their name. */
  private ObjectNode reshaped(ObjectNode arguments) {
    switch (route.id()) {
      case "createCollection" -> {
        if (arguments.has("collection_type")) {
          arguments.put("collection_type", collectionType(arguments.path("collection_type")));
        }
      }
      case "deleteIndex" -> {
        List<String> id = RawOperation.indexId(arguments.path("index_id_or_name").asText());
        arguments.put("collection_name", id.getFirst()).put("index_id_or_name", id.getLast());
      }
      case "createGraph" -> reshapeEach(arguments, "edge_definitions", TwinOperation::edges);
      case "deleteDocuments" -> reshapeEach(arguments, "documents_data", TwinOperation::selector);
      case "replaceDocuments" -> {
        JsonNode collection = Json.of(arguments.remove("collection_name"));
        reshapeEach(arguments, "changes", document -> replacement(collection, document));
      }
      default -> {}
    }
    return arguments;
  }

  private static JsonNode edges(JsonNode definition) {
    return Json.objectWithoutNulls(
        "edge_collection", definition.path("collection"),
        "from_vertex_collections", definition.path("from"),
        "to_vertex_collections", definition.path("to"));
  }

  private static JsonNode selector(JsonNode item) {
    return item.isTextual()
        ? Json.object(item.asText().contains("/") ? "_id" : "_key", item)
        : item;
  }

  private static JsonNode replacement(JsonNode collection, JsonNode document) {
    return Json.objectWithoutNulls("action", "replace", "collection_name", collection)
        .setAll(
            Json.objectWithoutNulls(
                "document_key", document.path("_key"), "document_data", document));
  }

  private static String collectionType(JsonNode type) {
    return switch (type.asText()) {
      case "2" -> "document";
      case "3" -> "edge";
      default -> throw Failure.ofArguments("Argument type takes 2 for documents or 3 for edges.");
    };
  }

  private static void reshapeEach(ObjectNode arguments, String name, UnaryOperator<JsonNode> each) {
    if (arguments.path(name).isArray()) {
      arguments.set(name, Json.array(arguments.path(name).valueStream().map(each).toList()));
    }
  }
}
