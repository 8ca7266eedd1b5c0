package io.arangomcp.tools.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Names;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.arguments.OneOf;
import io.arangomcp.gate.arguments.Signature;
import io.arangomcp.operations.ExactJson;
import io.arangomcp.tools.DocumentFilter;
import io.arangomcp.tools.FieldPath;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of {@code apply-changes}, checked, and in the form that its operation takes. */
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
      String collectionName,
      @Nullable JsonNode documentKey,
      @Nullable ObjectNode documentData,
      @Nullable ObjectNode searchFields,
      @Nullable ObjectNode updateData,
      @Nullable String expectedRev,
      @Nullable String label) {}

  private static final Signature<Change> CHANGE = Signature.of(Change.class);
  private static final String STEP_ID = "$step_id";
  private static final String STEP_KEY = "$step_key";
  private static final List<String> IDENTITY = List.of("_key", "_id", "_rev");

  private final Set<Action> actions = EnumSet.noneOf(Action.class);
  private final List<ObjectNode> steps = new ArrayList<>();
  private final Map<String, Integer> labelled = new HashMap<>();

  /**
   * @throws Failure naming the step and what is wrong with it
   */
  ChangeList(List<ObjectNode> changes) {
    if (changes.isEmpty()) {
      throw Failure.ofArguments("Argument changes needs at least one step.");
    }
    for (ObjectNode sent : changes) {
      try {
        add(CHANGE.construct(Signature.bind(CHANGE.parameters(), sent)));
      } catch (Failure e) {
        throw new Failure(e.code(), "In changes[%d]: %s".formatted(steps.size(), e.getMessage()), e)
            .with("index", steps.size())
            .adding("Nothing was changed.");
      }
    }
  }

  Set<Action> actions() {
    return actions;
  }

  /** Each is a {@code Step} of {@code foxx-service/operations/apply-changes.js}. */
  List<ObjectNode> steps() {
    return steps;
  }

  private void add(Change change) {
    Action action = Action.valueOf(change.action().toUpperCase(Locale.ROOT));
    String collection =
        Normalizer.normalize(Names.userCollection(change.collectionName()), Normalizer.Form.NFC);
    require(
        (change.documentData() == null) == (action == Action.REMOVE),
        "Every action but remove needs document_data, and remove takes none.");
    require(
        action == Action.UPSERT
            ? change.searchFields() != null && !change.searchFields().isEmpty()
            : change.searchFields() == null && change.updateData() == null,
        "An upsert needs search_fields, and no other action takes them or update_data.");
    require(
        action != Action.INSERT || change.expectedRev() == null,
        "An insert takes no expected_rev.");

    ObjectNode data = requireNonNullElse(change.documentData(), Json.object());
    Optional<JsonNode> key = key(collection, change.documentKey(), data);
    ObjectNode document = Json.object().<ObjectNode>setAll(data).remove(IDENTITY);
    ObjectNode step = Json.object("action", change.action(), "collection", collection);
    if (action == Action.UPSERT) {
      ObjectNode given = change.updateData();
      ObjectNode patch =
          given == null || given.isEmpty() ? document : given.deepCopy().remove(IDENTITY);
      step.put("patch", text(patch)).set("search", search(requireNonNull(change.searchFields())));
    }
    if (action == Action.INSERT || action == Action.UPSERT) {
      key.ifPresent(given -> document.set("_key", given));
    } else {
      require(key.isPresent(), "This action needs document_key.");
      step.put("key", text(key.orElseThrow()));
    }
    if (action != Action.INSERT) {
      revision(change.expectedRev(), data).ifPresent(revision -> step.put("revision", revision));
    }
    if (action != Action.REMOVE) {
      step.put("document", text(document));
    }
    if (change.label() != null) {
      require(
          labelled.putIfAbsent(change.label(), steps.size()) == null,
          "An earlier step has the same label.");
    }
    actions.add(action);
    steps.add(step);
  }

  /** The key may be given in three places, which must agree. */
  private Optional<JsonNode> key(
      String collection, @Nullable JsonNode documentKey, ObjectNode data) {
    List<JsonNode> keys =
        Stream.of(Json.of(documentKey), data.path("_key"), data.path("_id"))
            .filter(given -> !given.isNull() && !given.isMissingNode())
            .map(given -> bareKey(collection, given))
            .distinct()
            .toList();
    require(keys.size() <= 1, "document_key, _key and _id name different documents.");
    return keys.stream().findFirst();
  }

  private JsonNode bareKey(String collection, JsonNode given) {
    if (given.has(STEP_KEY)) {
      return given;
    }
    if (given.has(STEP_ID)) {
      require(
          steps.get(indexOf(given, STEP_ID)).path("collection").asText().equals(collection),
          "That step's document is in another collection.");
      return Json.object(STEP_KEY, given.path(STEP_ID));
    }
    require(
        given.isTextual() || given.isIntegralNumber(), "A key is text, or {\"$step_key\": LABEL}.");
    return Json.of(Names.key(collection, given.asText()));
  }

  private static Optional<String> revision(@Nullable String expected, ObjectNode data) {
    if (!data.hasNonNull("_rev")) {
      return Optional.ofNullable(expected);
    }
    String inData = data.path("_rev").asText();
    require(
        data.path("_rev").isTextual() && !inData.isEmpty(), "A _rev is text, as a read gave it.");
    require(expected == null || expected.equals(inData), "expected_rev and _rev differ.");
    return Optional.of(inData);
  }

  private JsonNode search(ObjectNode fields) {
    ArrayNode search = Json.array();
    DocumentFilter.ofExample(fields)
        .forEachEntry(
            (field, value) ->
                search.add(
                    Json.object(
                        "path", FieldPath.parse(field).forOperation(), "value", text(value))));
    return search;
  }

  private String text(JsonNode value) {
    return ExactJson.text(withIndexes(value));
  }

  /** A copy in which references give their step's index in place of its label. */
  private JsonNode withIndexes(JsonNode value) {
    for (String reference : List.of(STEP_ID, STEP_KEY)) {
      if (value.has(reference)) {
        return Json.object(reference, indexOf(value, reference));
      }
    }
    if (value.isArray()) {
      return Json.array(value.valueStream().map(this::withIndexes).toList());
    }
    if (value.isObject()) {
      ObjectNode copy = Json.object();
      value.forEachEntry((name, field) -> copy.set(name, withIndexes(field)));
      return copy;
    }
    return value;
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
