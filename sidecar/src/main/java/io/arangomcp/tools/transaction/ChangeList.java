package io.arangomcp.tools.transaction;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.tools.document.ChangeStep;
import io.arangomcp.tools.document.Keys;
import io.arangomcp.tools.document.Patches;
import io.arangomcp.tools.document.Upsert;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of {@code apply-changes}, checked, and with their labels resolved. */
final class ChangeList {
  enum Action {
    INSERT("create-document"),
    UPDATE("update-document"),
    REPLACE("replace-document"),
    UPSERT("upsert-document"),
    REMOVE("delete-document");

    /** The tool that would make this change alone. */
    final String tool;

    Action(String tool) {
      this.tool = tool;
    }
  }

  record Change(
      @OneOf({"insert", "update", "replace", "upsert", "remove"}) String action,
      CollectionName collectionName,
      @Nullable JsonNode documentKey,
      @Nullable ObjectNode documentData,
      @Nullable ObjectNode searchFields,
      @Nullable ObjectNode updateData,
      @Nullable String expectedRev,
      @Nullable String label) {}

  private static final Signature<Change> CHANGE = Signature.of(Change.class);
  private static final String DATA = "document_data";
  private static final String STEP_ID = "$step_id";
  private static final String STEP_KEY = "$step_key";

  final Set<Action> actions = EnumSet.noneOf(Action.class);
  final List<ChangeStep> steps = new ArrayList<>();
  private final Map<String, Integer> labelled = new HashMap<>();

  /**
   * @throws Failure naming the step and what is wrong with it
   */
  ChangeList(List<ObjectNode> changes, Rights rights) {
    if (changes.isEmpty()) {
      throw Failure.ofArguments("Argument changes needs at least one step.");
    }
    for (ObjectNode sent : changes) {
      try {
        add(CHANGE.read(sent, rights), rights);
      } catch (Failure e) {
        Failure located =
            new Failure(e.code(), "In changes[%d]: %s".formatted(steps.size(), e.getMessage()), e)
                .with("index", steps.size());
        throw e.getMessage().contains("Nothing was")
            ? located
            : located.adding("Nothing was changed.");
      }
    }
  }

  private void add(Change change, Rights rights) {
    Action action = Action.valueOf(change.action().toUpperCase(Locale.ROOT));
    CollectionName collection =
        rights.collection(Normalizer.normalize(change.collectionName(), Normalizer.Form.NFC));
    require(
        (change.documentData() == null) == (action == Action.REMOVE),
        "Every action but remove needs document_data, and remove takes none.");
    ObjectNode search = change.searchFields();
    require(
        action == Action.UPSERT
            ? search != null && !search.isEmpty()
            : search == null && change.updateData() == null,
        "An upsert needs search_fields, and no other action takes them or update_data.");
    require(
        action != Action.INSERT || change.expectedRev() == null,
        "An insert takes no expected_rev.");

    ChangeStep step = step(action, collection, change);
    if (change.label() != null && labelled.putIfAbsent(change.label(), steps.size()) != null) {
      throw Failure.ofArguments("An earlier step has the same label.");
    }
    actions.add(action);
    steps.add(step);
  }

  private ChangeStep step(Action action, CollectionName collection, Change change) {
    ObjectNode data = resolved(collection, change.documentData(), change.documentKey());
    String revision = Keys.takeRevision(data, Json.object("_rev", change.expectedRev()));
    if (action == Action.INSERT) {
      return new ChangeStep.ByKey(change.action(), collection, null, null, data);
    }
    if (action == Action.UPSERT) {
      ObjectNode update = change.updateData();
      return new Upsert(
          collection,
          new Upsert.Given("search_fields", resolved(collection, change.searchFields(), null)),
          new Upsert.Given(DATA, data.put("_rev", revision)),
          update == null || update.isEmpty()
              ? null
              : resolved(collection, update, change.documentKey()));
    }
    JsonNode key = data.remove("_key");
    require(key != null, "This action needs document_key.");
    boolean isPatch = action == Action.UPDATE;
    ObjectNode document =
        isPatch ? Patches.checked(DATA, data) : Patches.withoutOperators(DATA, data);
    return new ChangeStep.ByKey(
        change.action(), collection, key, revision, action == Action.REMOVE ? null : document);
  }

  /** A copy with its references, and one {@code _key} for the three places that may give it. */
  private ObjectNode resolved(
      CollectionName collection, @Nullable ObjectNode given, @Nullable JsonNode documentKey) {
    ObjectNode fields = requireNonNullElse(given, Json.object());
    List<JsonNode> keys =
        Stream.of(documentKey, fields.get("_key"), fields.get("_id"))
            .map(Json::of)
            .filter(key -> !key.isNull())
            .map(key -> bareKey(collection, key))
            .distinct()
            .toList();
    require(keys.size() <= 1, "document_key, _key and _id name different documents.");
    ObjectNode copy = fieldsWithReferences(fields).remove(List.of("_key", "_id"));
    keys.forEach(key -> copy.set("_key", key));
    return copy;
  }

  private JsonNode bareKey(CollectionName collection, JsonNode given) {
    if (given.has(STEP_ID)) {
      int index = indexOf(given, STEP_ID);
      boolean isHere = steps.get(index).collection().equals(collection);
      require(isHere, "That step's document is in another collection.");
      return ChangeStep.reference("_key", index);
    }
    if (given.has(STEP_KEY)) {
      return withReferences(given);
    }
    require(
        given.isTextual() || given.isIntegralNumber(), "A key is text, or {\"$step_key\": LABEL}.");
    return Json.of(collection.key(given.asText()));
  }

  private JsonNode withReferences(JsonNode value) {
    if (value.has(STEP_ID)) {
      return ChangeStep.reference("_id", indexOf(value, STEP_ID));
    }
    if (value.has(STEP_KEY)) {
      return ChangeStep.reference("_key", indexOf(value, STEP_KEY));
    }
    if (value.isArray()) {
      return Json.array(value.valueStream().map(this::withReferences).toList());
    }
    return value.isObject() ? fieldsWithReferences(value) : value;
  }

  private ObjectNode fieldsWithReferences(JsonNode object) {
    ObjectNode copy = Json.object();
    object.forEachEntry((name, field) -> copy.set(name, withReferences(field)));
    return copy;
  }

  private int indexOf(JsonNode reference, String kind) {
    require(reference.size() == 1, kind + " must stand alone in its object.");
    String label = reference.path(kind).asText();
    Integer index = labelled.get(label);
    if (index == null) {
      throw Failure.ofArguments(
          "No earlier step has the label %s.%s"
              .formatted(Json.quote(label), Texts.suggestion(label, labelled.keySet())));
    }
    return index;
  }

  private static void require(boolean condition, String complaint) {
    if (!condition) {
      throw Failure.ofArguments(complaint);
    }
  }
}
