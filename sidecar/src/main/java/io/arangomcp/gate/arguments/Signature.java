package io.arangomcp.gate.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.function.Supplier;

/** A tool's own parameters, and how their checked values become what its action receives. */
public interface Signature<A> {
  List<Parameter> parameters();

  /**
   * @param rights those in the call's database, asked for only if an argument names a collection
   */
  A construct(ObjectNode checked, Supplier<Rights> rights);

  /** The arguments that are each one collection. */
  default List<CollectionName> collectionsIn(A arguments) {
    return List.of();
  }

  /** For an object inside an argument, which is checked as arguments are. */
  default A read(ObjectNode sent, Rights rights) {
    return construct(bind(parameters(), sent), () -> rights);
  }

  /**
   * Each component is an argument, named in snake case. It is required unless it is {@code
   * Nullable} or has a {@link Default}. Its type is String, CollectionName, a number, a boolean,
   * ObjectNode, JsonNode for any value, or a List of those.
   */
  static <A extends Record> Signature<A> of(Class<A> type) {
    return new RecordSignature<>(type);
  }

  /** For a tool whose parameters are only known at run time. */
  static Signature<ObjectNode> of(List<Parameter> parameters) {
    record Listed(List<Parameter> parameters) implements Signature<ObjectNode> {
      @Override
      public ObjectNode construct(ObjectNode checked, Supplier<Rights> rights) {
        return Json.shallowCopy(checked).retain(parameters.stream().map(Parameter::name).toList());
      }
    }
    return new Listed(parameters);
  }

  /**
   * Checks what a client sent, and fills in defaults.
   *
   * @throws Failure naming the argument and what it takes
   */
  static ObjectNode bind(List<Parameter> parameters, ObjectNode sent) {
    ObjectNode checked = Json.object();
    List<String> valid = parameters.stream().map(Parameter::name).toList();
    for (String name : Json.names(sent)) {
      if (!valid.contains(name)) {
        String all =
            valid.isEmpty() ? "None are taken" : "The arguments are " + String.join(", ", valid);
        throw Failure.ofArguments(
            "There is no argument %s.%s %s."
                .formatted(Json.quote(name), Texts.suggestion(name, valid), all));
      }
    }
    for (Parameter parameter : parameters) {
      String name = parameter.name();
      parameter.bind(sent.path(name)).ifPresent(value -> checked.set(name, value));
    }
    return checked;
  }
}
