package io.arangomcp.tools.search;

import static io.arangomcp.tools.Checks.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.access.channel.Locks;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Right;
import io.arangomcp.access.write.DocumentOptions;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.embedding.Embedder;
import io.arangomcp.embedding.Embeddings;
import io.arangomcp.gate.arguments.Default;
import io.arangomcp.gate.arguments.Doc;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.LimitClass;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.policy.Risk;
import io.arangomcp.gate.policy.Trait;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.FieldPath;
import io.arangomcp.tools.Stored;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns texts, or a document's fields, into vectors. */
public record EmbeddingTools(Embedder embedder) {
  public static final String MODEL = "The embedding model. Omit for the server's.";

  record TextArguments(List<String> texts, @Doc(MODEL) @Nullable String model) {}

  record DocumentArguments(
      CollectionName collectionName,
      String documentKey,
      @Doc("Their values are joined with a line feed.")
          @Default("[\"problem_description\", \"solution_summary\"]")
          List<String> sourceFields,
      @Default("embedding") String targetField,
      @Doc(MODEL) @Nullable String model) {
    DocumentArguments {
      documentKey = collectionName.key(documentKey);
    }
  }

  public List<Tool<?>> all() {
    return List.of(
        Tool.named("embed-text", TextArguments.class)
            .purpose("Turn texts into vectors, in order. The texts go to the embeddings endpoint.")
            .policy(Category.SEARCH, Effect.READ, Risk.LOW, Reach.EXTERNAL, LimitClass.EXTERNAL)
            .is(Trait.WRAPS_ERRORS, Trait.UNBUDGETED)
            .answers("result", this::embedTexts),
        Tool.named("embed-document", DocumentArguments.class)
            .purpose(
                "Embed fields of a document and store the vector in it. Their text goes to the embeddings endpoint.")
            .writes(Category.SEARCH, Risk.LOW, Reach.EXTERNAL, LimitClass.EXTERNAL)
            .joinsTransactions()
            .standsFor("update-document")
            .is(Trait.WRAPS_ERRORS)
            .checks((call, _) -> call.database().rights().require(Right.READ, Right.UPDATE))
            .answers("result", this::embedDocument));
  }

  private JsonNode embedTexts(Call call, TextArguments given) {
    Embeddings made = embedder.embed(given.texts(), given.model(), call.deadline());
    ArrayNode vectors = Json.array(made.vectors());
    return summary(made).put("count", vectors.size()).set("embeddings", vectors);
  }

  private JsonNode embedDocument(Call call, DocumentArguments given) {
    Database database = call.database();
    CollectionName collection = given.collectionName();
    JsonNode document = Stored.document(database, collection, given.documentKey());
    FieldPath target = FieldPath.parse(given.targetField());
    requireFree(document, target);
    Embeddings made =
        embedder.embed(
            List.of(text(document, given.sourceFields())), given.model(), call.deadline());
    VectorIndex.on(database, collection, String.join(".", target.names()))
        .forEach(index -> index.requireDimension(made.first()));

    // With the revision, a vector is never stored beside a text that has changed since.
    ObjectNode patch = Json.object("_key", document.path("_key"), "_rev", document.path("_rev"));
    target.set(patch, made.first());
    database.write(
        Locks.writing(collection),
        scope ->
            scope.update(collection, List.of(patch), DocumentOptions.DEFAULT).getFirst().orThrow());
    return summary(made).put("ok", true).put("key", given.documentKey());
  }

  /** A vector replaces only a vector, since this tool is never confirmed. */
  private static void requireFree(JsonNode document, FieldPath target) {
    JsonNode value = document;
    boolean free = !target.isSystem();
    for (String name : target.names()) {
      free &= value.isObject() || isAbsent(value);
      value = value.path(name);
    }
    boolean isVector = value.isArray() && value.valueStream().allMatch(JsonNode::isNumber);
    require(
        free && (isAbsent(value) || isVector),
        "target_field would overwrite something that is not a vector. Nothing was changed; name another field.");
  }

  private static boolean isAbsent(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }

  private static String text(JsonNode document, List<String> fields) {
    String text =
        fields.stream()
            .map(field -> FieldPath.parse(field).in(document))
            .filter(value -> !isAbsent(value) && !(value.isContainerNode() && value.isEmpty()))
            .map(value -> value.isTextual() ? value.asText() : Json.text(value))
            .filter(value -> !value.isBlank())
            .collect(Collectors.joining("\n"));
    if (text.isEmpty()) {
      throw Failure.ofTool(
          "The document has no text in %s. Nothing was changed; name its fields in source_fields."
              .formatted(Json.array(fields)));
    }
    return text;
  }

  private static ObjectNode summary(Embeddings made) {
    return Json.object("model", made.model(), "dimension", made.dimension());
  }
}
