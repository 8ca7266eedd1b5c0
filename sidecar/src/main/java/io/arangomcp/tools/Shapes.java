package io.arangomcp.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.util.List;
import java.util.Map;

/** ArangoDB's replies in the shapes of the contract, which follow python-arango. */
public final class Shapes {
  private Shapes() {}

  /** The reply's fields, with these ones renamed and without the status fields of an HTTP reply. */
  public static ObjectNode renamed(JsonNode reply, Map<String, String> names) {
    ObjectNode shaped = Json.object();
    reply.forEachEntry((name, value) -> shaped.set(names.getOrDefault(name, name), value));
    return shaped.remove(List.of("error", "code"));
  }

  /** The data, with the {@code warnings} of a query if it had any. */
  public static ObjectNode withWarnings(ObjectNode data, JsonNode holder) {
    return holder.path("warnings").isEmpty() ? data : data.set("warnings", holder.path("warnings"));
  }
}
