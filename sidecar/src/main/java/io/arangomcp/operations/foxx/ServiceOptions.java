package io.arangomcp.operations.foxx;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;

/**
 * What a service is given besides its files. The values may be secrets, so no message shows one.
 *
 * @param dependencies for each alias in the manifest, the mount of the service that fills it
 */
public record ServiceOptions(ObjectNode configuration, ObjectNode dependencies) {
  public static ServiceOptions none() {
    return new ServiceOptions(Json.object(), Json.object());
  }

  static ServiceOptions of(JsonNode stored) {
    return new ServiceOptions(
        Json.shallowCopy(stored.path("configuration")),
        Json.shallowCopy(stored.path("dependencies")));
  }

  /** These options, and the earlier ones that they leave alone. */
  ServiceOptions over(ServiceOptions earlier) {
    return new ServiceOptions(
        earlier.configuration.deepCopy().setAll(configuration),
        earlier.dependencies.deepCopy().setAll(dependencies));
  }

  /** ArangoDB would drop an unknown name without a word. */
  void requireKnownTo(ServiceZip service) {
    requireKnown(service, "configuration", configuration);
    requireKnown(service, "dependencies", dependencies);
  }

  private static void requireKnown(ServiceZip service, String section, ObjectNode given) {
    List<String> known = Json.names(service.manifest.path(section));
    for (String name : Json.names(given)) {
      if (!known.contains(name)) {
        throw Failure.ofTool(
            "The manifest has no %s under %s.%s Nothing was changed."
                .formatted(Json.quote(name), section, Texts.suggestion(name, known)));
      }
    }
  }

  void requireEnoughFor(ServiceZip service) {
    JsonNode declared = service.manifest.path("configuration");
    List<String> missing =
        Json.names(declared).stream()
            .filter(name -> declared.path(name).path("required").asBoolean(true))
            .filter(name -> !declared.path(name).has("default") && !configuration.hasNonNull(name))
            .toList();
    if (!missing.isEmpty()) {
      throw Failure.ofTool(
          "The service needs a value for %s. Give it with --config or --config-file. Nothing was changed."
              .formatted(String.join(", ", missing)));
    }
  }

  @Override
  public String toString() {
    return "options " + Json.names(configuration) + Json.names(dependencies);
  }
}
