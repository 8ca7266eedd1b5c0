package io.arangomcp.tools.collection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.schema.SchemaRule;
import io.arangomcp.arango.CollectionTypes;
import io.arangomcp.arango.ErrorNumbers;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Range;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.SharedArgument;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates a collection, unless one that fits is there. */
public final class CreateCollection {
  record Arguments(
      CollectionName collectionName,
      @Default("document") @OneOf({"document", "edge"}) String collectionType,
      @Doc("In a cluster, as are the next four.") @Range(min = 1) @Nullable Integer numberOfShards,
      @Nullable List<String> shardKeys,
      @Doc("A count, or \"satellite\".") @Nullable JsonNode replicationFactor,
      @Range(min = 0) @Nullable Integer writeConcern,
      @Nullable String shardingStrategy,
      @Doc("ArangoDB's computedValues entries.") @Nullable List<ObjectNode> computedValues,
      @Doc(CollectionSchemas.SCHEMA) @Nullable ObjectNode schema) {
    Arguments {
      if (replicationFactor != null) {
        replicationFactor = copies(replicationFactor.asText());
      }
    }

    int type() {
      return collectionType.equals("edge") ? CollectionTypes.EDGE : CollectionTypes.DOCUMENT;
    }

    ObjectNode sharding() {
      return Json.objectWithoutNulls(
          "numberOfShards", numberOfShards,
          "shardKeys", shardKeys == null || shardKeys.isEmpty() ? null : shardKeys,
          "replicationFactor", replicationFactor,
          "writeConcern", writeConcern,
          "shardingStrategy", shardingStrategy);
    }
  }

  public static final Tool<?> TOOL =
      Tool.named("create-collection", Arguments.class)
          .purpose(
              "Create a document or edge collection. If it exists already, it is left as it is.")
          .policy(
              Category.COLLECTION, Effect.WRITE, Risk.MEDIUM, Reach.DATABASE, LimitClass.STANDARD)
          .takes(SharedArgument.DATABASE_NAME)
          .is(Trait.ADDITIVE)
          .runs((call, arguments) -> create(call.database(), arguments));

  private CreateCollection() {}

  private static JsonNode copies(String given) {
    if (given.equalsIgnoreCase("satellite")) {
      return TextNode.valueOf("satellite");
    }
    if (!given.matches("[0-9]{1,9}")) {
      throw Failure.ofArguments(
          "Argument replication_factor takes a whole number or \"satellite\".");
    }
    return IntNode.valueOf(Integer.parseInt(given));
  }

  private static JsonNode create(Database database, Arguments arguments) {
    CollectionName name = arguments.collectionName();
    if (arguments.schema() != null) {
      SchemaRule.requireEnforceable(arguments.schema(), database.deadline());
    }
    ObjectNode body =
        Json.objectWithoutNulls(
            "name", name,
            "type", arguments.type(),
            "computedValues", arguments.computedValues(),
            "schema", CollectionSchemas.property(arguments.schema(), "strict", null));
    JsonNode created;
    try {
      created =
          database.administer(
              Request.post("_api", "collection").body(body.setAll(arguments.sharding())));
    } catch (Failure e) {
      // A view can have the name too.
      if (e.errorNumber() != ErrorNumbers.DUPLICATE_NAME
          || database.collections().stream()
              .noneMatch(collection -> collection.path("name").asText().contentEquals(name))) {
        throw e;
      }
      return existing(Stored.about(database, name, "properties"), arguments);
    }
    boolean shardingIgnored = !arguments.sharding().isEmpty() && !created.has("numberOfShards");
    return Json.object(
        "status",
        "Collection "
            + Json.quote(name)
            + " was created."
            + (shardingIgnored
                ? " This server is not a cluster, so the sharding options have no effect."
                : ""),
        "collection_info",
        CollectionShape.of(created));
  }

  private static JsonNode existing(JsonNode properties, Arguments arguments) {
    String exists = "Collection " + Json.quote(arguments.collectionName()) + " exists already";
    if (properties.path("type").asInt() != arguments.type()) {
      throw Failure.ofTool(
          exists
              + ", but not as a collection of "
              + arguments.collectionType()
              + "s. Nothing was changed.");
    }
    ObjectNode schema = arguments.schema();
    if (schema != null && !schema.isEmpty() && !schema.equals(properties.at("/schema/rule"))) {
      throw Failure.ofTool(
          exists
              + ", without this schema. Nothing was changed; set-collection-schema gives it one.");
    }
    return Json.object("status", exists + ", and was left as it is.");
  }
}
