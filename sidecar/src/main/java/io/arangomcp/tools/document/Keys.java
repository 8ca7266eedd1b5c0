package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a caller's object names its document: by {@code _key}, by {@code _id}, or by both if they
 * agree.
 */
public final class Keys {
  private Keys() {}

  /**
   * A copy that has the key, if it names one, as text in {@code _key}. ArangoDB ignores an {@code
   * _id} in a body.
   *
   * @param argument where the caller gave it, for messages
   */
  public static ObjectNode optional(CollectionName collection, String argument, ObjectNode given) {
    ObjectNode document = Json.object().setAll(given);
    document.remove(List.of("_key", "_id"));
    JsonNode key = given.path("_key");
    JsonNode id = given.path("_id");
    if (given.hasNonNull("_key")) {
      boolean isKey = key.isTextual() || key.isIntegralNumber() || key.isPojo();
      require(isKey, argument, "has a _key that is not text");
      // A POJO is a ChangeStep.reference.
      document.set("_key", key.isPojo() ? key : Json.of(key.asText()));
    }
    if (given.hasNonNull("_id")) {
      if (!id.isTextual() || !id.asText().startsWith(collection + "/")) {
        throw refusal(argument, "has an _id that is not in collection " + Json.quote(collection));
      }
      String keyInId = collection.key(id.asText());
      boolean agree = !document.has("_key") || key.asText().equals(keyInId);
      require(agree, argument, "has a _key and an _id that name different documents");
      document.put("_key", keyInId);
    }
    return document;
  }

  static ObjectNode required(CollectionName collection, String argument, ObjectNode given) {
    ObjectNode document = optional(collection, argument, given);
    require(document.has("_key"), argument, "needs a _key or an _id to name its document");
    // ArangoDB would skip the check of a revision that is not text.
    boolean isUsable = !document.hasNonNull("_rev") || document.path("_rev").isTextual();
    require(isUsable, argument, "has a _rev that is not text");
    return document;
  }

  /** Takes the {@code _rev} out of each of these objects, which must agree on it. */
  public static @Nullable String takeRevision(ObjectNode... objects) {
    Set<JsonNode> given = new HashSet<>();
    Stream.of(objects).forEach(object -> given.add(Json.of(object.remove("_rev"))));
    given.removeIf(JsonNode::isNull);
    if (given.size() > 1) {
      throw Failure.ofArguments("The revisions that are given differ.");
    }
    if (given.stream().anyMatch(revision -> !revision.isTextual() || revision.asText().isEmpty())) {
      throw Failure.ofArguments("A _rev is text, as a read gave it.");
    }
    return given.stream().findFirst().map(JsonNode::asText).orElse(null);
  }

  public static void require(boolean condition, String argument, String problem) {
    if (!condition) {
      throw refusal(argument, problem);
    }
  }

  public static Failure refusal(String argument, String problem) {
    return Failure.ofTool(argument + " " + problem + ". Nothing was changed.");
  }
}
