package io.arangomcp.gate.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.arangomcp.access.rules.CollectionName;
import io.arangomcp.access.rules.Rights;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Lazy;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parameters read from a record's components, on first use, since most tools are never listed or
 * called.
 */
final class RecordSignature<A extends Record> implements Signature<A> {
  private record Shape<A>(
      List<Parameter> parameters, List<Type> types, Constructor<A> constructor) {}

  private final Lazy<Shape<A>> shape;

  RecordSignature(Class<A> type) {
    shape = new Lazy<>(() -> read(type));
  }

  @Override
  public List<Parameter> parameters() {
    return shape.get().parameters();
  }

  @Override
  public A construct(ObjectNode checked, Supplier<Rights> rights) {
    List<Parameter> parameters = parameters();
    @Nullable Object[] values = new Object[parameters.size()];
    for (int i = 0; i < values.length; i++) {
      JsonNode value = checked.get(parameters.get(i).name());
      values[i] =
          value == null
              ? null
              : convert(parameters.get(i), shape.get().types().get(i), value, rights);
    }
    try {
      return shape.get().constructor().newInstance(values);
    } catch (InvocationTargetException e) {
      // A record's constructor may check how its arguments go together.
      throw e.getCause() instanceof Failure refusal ? refusal : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public List<CollectionName> collectionsIn(A arguments) {
    return Stream.of(arguments.getClass().getRecordComponents())
        .filter(component -> component.getType() == CollectionName.class)
        .flatMap(component -> Stream.ofNullable((CollectionName) valueOf(component, arguments)))
        .toList();
  }

  private static @Nullable Object valueOf(RecordComponent component, Record arguments) {
    try {
      component.getAccessor().setAccessible(true);
      return component.getAccessor().invoke(arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object convert(
      Parameter parameter, Type type, JsonNode value, Supplier<Rights> rights) {
    if (type == CollectionName.class) {
      return rights.get().collection(value.asText());
    }
    if (type == int.class || type == Integer.class) {
      if (!value.canConvertToInt()) {
        throw Failure.ofArguments(
            "Argument %s takes a whole number of at most 9 digits, not %s."
                .formatted(parameter.name(), value));
      }
      return value.asInt();
    }
    return switch (valueType(type)) {
      case STRING -> value.asText();
      case INTEGER -> value.asLong();
      case NUMBER -> value.asDouble();
      case BOOLEAN -> value.asBoolean();
      case ARRAY ->
          value
              .valueStream()
              .map(item -> convert(parameter, itemType(type), item, rights))
              .toList();
      case OBJECT, ANY -> value;
    };
  }

  private static <A> Shape<A> read(Class<A> type) {
    List<RecordComponent> components = List.of(type.getRecordComponents());
    try {
      Constructor<A> constructor =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return new Shape<>(
          components.stream().map(RecordSignature::parameter).toList(),
          components.stream().map(RecordComponent::getGenericType).toList(),
          constructor);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Parameter parameter(RecordComponent component) {
    ObjectNode keywords = Json.object();
    Optional.ofNullable(component.getAnnotation(Doc.class))
        .ifPresent(doc -> keywords.put("description", doc.value()));
    Optional.ofNullable(component.getAnnotation(OneOf.class))
        .ifPresent(choices -> keywords.set("enum", Json.array(List.of(choices.value()))));
    Optional.ofNullable(component.getAnnotation(Range.class))
        .ifPresent(
            range -> {
              bound(keywords, "minimum", range.min());
              bound(keywords, "maximum", range.max());
            });
    Default fallback = component.getAnnotation(Default.class);
    ValueType type = valueType(component.getGenericType());
    Parameter parameter =
        new Parameter(
            snakeCase(component.getName()),
            type,
            type == ValueType.ARRAY
                ? valueType(itemType(component.getGenericType()))
                : ValueType.ANY,
            fallback == null && !component.getAnnotatedType().isAnnotationPresent(Nullable.class),
            keywords,
            component.isAnnotationPresent(KeepsEmpty.class));
    if (fallback != null) {
      keywords.set("default", parameter.check(TextNode.valueOf(fallback.value())));
    }
    return parameter;
  }

  private static void bound(ObjectNode keywords, String keyword, double bound) {
    if (Double.isFinite(bound)) {
      keywords.set(
          keyword,
          bound == Math.rint(bound) ? LongNode.valueOf((long) bound) : DoubleNode.valueOf(bound));
    }
  }

  private static String snakeCase(String camelCase) {
    StringBuilder name = new StringBuilder();
    camelCase
        .chars()
        .forEach(
            letter ->
                (Character.isUpperCase(letter) ? name.append('_') : name)
                    .append((char) Character.toLowerCase(letter)));
    return name.toString();
  }

  private static Type itemType(Type list) {
    return ((ParameterizedType) list).getActualTypeArguments()[0];
  }

  private static ValueType valueType(Type type) {
    if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
      return ValueType.ARRAY;
    }
    return switch (((Class<?>) type).getSimpleName()) {
      case "String", "CollectionName" -> ValueType.STRING;
      case "int", "Integer", "long", "Long" -> ValueType.INTEGER;
      case "double", "Double" -> ValueType.NUMBER;
      case "boolean", "Boolean" -> ValueType.BOOLEAN;
      case "ObjectNode" -> ValueType.OBJECT;
      case "JsonNode" -> ValueType.ANY;
      default -> throw new IllegalArgumentException(type + " cannot be an argument's type");
    };
  }
}
