package io.arangomcp.tools.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.aql.Query;
import io.arangomcp.access.channel.Written;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.access.write.WriteScope;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.tools.FieldPath;
import io.arangomcp.tools.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An update that may also remove fields.
 *
 * <p>ArangoDB removes a field that a patch sets to null, if told not to keep nulls. Such a patch
 * for {@code a.b} would also create {@code a}, or overwrite an {@code a} that is no object, so each
 * document is asked first which of the fields it has. No patch reaches into an array.
 */
record FieldRemoval(List<FieldPath> fields) {
  private static final String ARGUMENT = "remove_fields";
  private static final String IN_ARRAY = "array";

  /** Refuses what cannot be removed by an update with these patches. */
  static FieldRemoval of(@Nullable List<String> removeFields, List<ObjectNode> patches) {
    if (removeFields == null || removeFields.isEmpty()) {
      return new FieldRemoval(List.of());
    }
    for (String text : removeFields) {
      FieldPath field = FieldPath.parse(text);
      Keys.require(!field.isSystem(), ARGUMENT, "names " + text + ", which ArangoDB keeps itself");
      boolean isFree = patches.stream().allMatch(field::isFreeIn);
      Keys.require(isFree, ARGUMENT, "names " + Json.quote(text) + ", which the update also sets");
    }
    Keys.require(
        patches.stream().noneMatch(FieldRemoval::holdsNull),
        ARGUMENT,
        "cannot go with null values, because ArangoDB would remove those fields too; store the nulls in a call of their own");
    // Inner fields come first, so that the null for a field around them has the last word.
    return new FieldRemoval(
        removeFields.stream()
            .map(FieldPath::parse)
            .sorted(Comparator.comparingInt(field -> -field.names().size()))
            .toList());
  }

  /**
   * Updates by the patches, each of which has its {@code _key}. Unless it is empty, the scope must
   * have a transaction.
   */
  List<Written> update(WriteScope scope, CollectionName collection, List<ObjectNode> patches) {
    if (fields.isEmpty() || patches.isEmpty()) {
      return scope.update(collection, patches, DocumentOptions.DEFAULT);
    }
    Map<String, JsonNode> presence = presence(new Database(scope.writer()), collection, patches);
    List<ObjectNode> removing = patches.stream().map(patch -> withNulls(patch, presence)).toList();
    return scope.update(collection, removing, DocumentOptions.DEFAULT.merging(false, true));
  }

  /** By key, whether the stored document has each of the fields, or an array on the way to it. */
  private Map<String, JsonNode> presence(
      Database database, CollectionName collection, List<ObjectNode> patches) {
    List<JsonNode> keys = patches.stream().map(patch -> patch.path("_key")).toList();
    ObjectNode bindVars = Json.object("@collection", collection, "keys", keys);
    List<String> tests = new ArrayList<>();
    for (FieldPath field : fields) {
      String name = "field" + tests.size();
      bindVars.put(name, field.names().getLast());
      List<String> around = new ArrayList<>();
      for (FieldPath outer = field.parent(); !outer.names().isEmpty(); outer = outer.parent()) {
        around.add(outer.aql("doc", name, bindVars));
      }
      tests.add(
          "LENGTH(%s[* FILTER IS_ARRAY(CURRENT)]) > 0 ? '%s' : HAS(%s, @%s)"
              .formatted(around, IN_ARRAY, field.parent().aql("doc", name, bindVars), name));
    }
    String text =
        "FOR doc IN @@collection FILTER doc._key IN @keys RETURN [doc._key, " + tests + "]";
    Map<String, JsonNode> presence = new HashMap<>();
    Stored.rows(database, Query.of(text, bindVars), patches.size())
        .forEach(row -> presence.put(row.path(0).asText(), row.path(1)));
    return presence;
  }

  private ObjectNode withNulls(ObjectNode patch, Map<String, JsonNode> presence) {
    JsonNode present = presence.getOrDefault(patch.path("_key").asText(), Json.array());
    ObjectNode removing = patch.deepCopy();
    for (int i = 0; i < fields.size(); i++) {
      FieldPath field = fields.get(i);
      if (present.path(i).asText().equals(IN_ARRAY)) {
        throw Failure.ofTool(
            "remove_fields cannot reach %s in document %s, as an array is in the way. Update the whole array instead."
                .formatted(Json.quote(field.toString()), patch.path("_key")));
      }
      if (present.path(i).asBoolean()) {
        field.set(removing, NullNode.getInstance());
      }
    }
    return removing;
  }

  private static boolean holdsNull(JsonNode value) {
    return value.isNull()
        || (value.isObject() && value.valueStream().anyMatch(FieldRemoval::holdsNull));
  }
}
