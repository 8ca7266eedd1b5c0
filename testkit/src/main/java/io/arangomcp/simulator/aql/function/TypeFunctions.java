package io.arangomcp.simulator.aql.function;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.aql.value.Values;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Type checks, casts and choices by type. */
final class TypeFunctions {
  private static final Pattern KEY = Pattern.compile("[a-zA-Z0-9_\\-:.@()+,=;$!*'%]{1,254}");

  private TypeFunctions() {}

  static void addTo(Functions table) {
    table.add("IS_NULL", 1, 1, call -> Values.of(call.get(0).isNull()));
    table.add("IS_BOOL", 1, 1, call -> Values.of(call.get(0).isBoolean()));
    table.add("IS_NUMBER", 1, 1, call -> Values.of(call.get(0).isNumber()));
    table.add("IS_STRING", 1, 1, call -> Values.of(call.get(0).isTextual()));
    table.add("IS_ARRAY IS_LIST", 1, 1, call -> Values.of(call.get(0).isArray()));
    table.add("IS_OBJECT IS_DOCUMENT", 1, 1, call -> Values.of(call.get(0).isObject()));
    table.add(
        "IS_KEY",
        1,
        1,
        call -> Values.of(call.get(0).isTextual() && KEY.matcher(call.text(0)).matches()));
    table.add("TYPENAME", 1, 1, call -> Values.of(Values.typeName(call.get(0))));
    table.add("TO_BOOL", 1, 1, call -> Values.of(call.flag(0)));
    table.add("TO_NUMBER", 1, 1, call -> Values.of(call.number(0)));
    table.add("TO_STRING", 1, 1, call -> Values.of(call.text(0)));
    table.add(
        "TO_ARRAY TO_LIST",
        1,
        1,
        call -> {
          JsonNode value = call.get(0);
          return value.isValueNode() && !value.isNull()
              ? Values.array().add(value)
              : Values.array(value.valueStream());
        });
    table.add("NOT_NULL", 1, Functions.MANY, call -> first(call, value -> !value.isNull()));
    table.add("FIRST_LIST", 1, Functions.MANY, call -> first(call, JsonNode::isArray));
    table.add("FIRST_DOCUMENT", 1, Functions.MANY, call -> first(call, JsonNode::isObject));
    table.add("LENGTH COUNT", 1, 1, call -> Values.of(length(call.get(0))));
  }

  private static JsonNode first(Call call, Predicate<JsonNode> wanted) {
    return call.arguments().stream().filter(wanted).findFirst().orElse(Values.NULL);
  }

  private static long length(JsonNode value) {
    if (value.isBoolean()) {
      return value.asInt();
    }
    return value.isContainerNode() ? value.size() : Values.text(value).codePoints().count();
  }
}
