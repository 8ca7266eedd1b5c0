package io.arangomcp.operations.foxx;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.util.List;
import java.util.Map;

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
    ServiceOptions options = none();
    stored.path("configuration").forEachEntry(options.configuration::set);
    stored.path("dependencies").forEachEntry(options.dependencies::set);
    return options;
  }

  /** These options, and the earlier ones that they leave alone. */
  ServiceOptions over(ServiceOptions earlier) {
    return new ServiceOptions(
        earlier.configuration.deepCopy().setAll(configuration),
        earlier.dependencies.deepCopy().setAll(dependencies));
  }

  /** ArangoDB would drop an unknown name without a word. */
  void requireKnownTo(ServiceZip service) {
    for (Map.Entry<String, ObjectNode> section :
        List.of(
            Map.entry("configuration", configuration), Map.entry("dependencies", dependencies))) {
      List<String> known = names(service.manifest().path(section.getKey()));
      for (String name : names(section.getValue())) {
        if (!known.contains(name)) {
          throw Failure.ofTool(
              "The manifest has no %s under %s.%s Nothing was changed."
                  .formatted(Json.quote(name), section.getKey(), Texts.suggestion(name, known)));
        }
      }
    }
  }

  void requireEnoughFor(ServiceZip service) {
    List<String> missing =
        service
            .manifest()
            .path("configuration")
            .propertyStream()
            .filter(
                option ->
                    option.getValue().path("required").asBoolean(true)
                        && !option.getValue().has("default"))
            .map(Map.Entry::getKey)
            .filter(name -> !configuration.hasNonNull(name))
            .toList();
    if (!missing.isEmpty()) {
      throw Failure.ofTool(
          "The service needs a value for "
              + String.join(", ", missing)
              + ". Give it with --config or --config-file. Nothing was changed.");
    }
  }

  private static List<String> names(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).toList();
  }

  @Override
  public String toString() {
    return "options " + names(configuration) + names(dependencies);
  }
}
