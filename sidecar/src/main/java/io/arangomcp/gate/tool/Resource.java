package io.arangomcp.gate.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import java.net.URLDecoder;
import java.util.Optional;

/**
 * Something a client reads by URI. Reading it is a call of a tool of its own, through the gate.
 *
 * @param uri it may hold {@code {variables}}, each one path segment, which become the tool's
 *     arguments
 * @param tool its name and purpose are the resource's; a text result is served as it is, any other
 *     as JSON
 */
public record Resource(String uri, String mimeType, Tool<?> tool) {
  public static Resource json(String uri, Tool<?> tool) {
    return new Resource(uri, "application/json", tool);
  }

  public boolean isTemplate() {
    return uri.contains("{");
  }

  /** Its entry in a list of resources or of their templates. */
  public ObjectNode describe() {
    return Json.object(isTemplate() ? "uriTemplate" : "uri", uri, "name", tool.name())
        .put("description", tool.purpose())
        .put("mimeType", mimeType);
  }

  /** The tool's arguments, if the address is this resource's. */
  public Optional<ObjectNode> match(String address) {
    String[] wanted = uri.split("/", -1);
    String[] given = address.split("/", -1);
    if (wanted.length != given.length) {
      return Optional.empty();
    }
    ObjectNode arguments = Json.object();
    for (int i = 0; i < wanted.length; i++) {
      if (wanted[i].startsWith("{") && !given[i].isEmpty()) {
        arguments.put(wanted[i].substring(1, wanted[i].length() - 1), decode(given[i]));
      } else if (!wanted[i].equals(given[i])) {
        return Optional.empty();
      }
    }
    return Optional.of(arguments);
  }

  private static String decode(String segment) {
    try {
      return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw Failure.ofArguments("In a resource's URI a percent sign is written %25.");
    }
  }
}
