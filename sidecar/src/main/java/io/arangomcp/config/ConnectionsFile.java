package io.arangomcp.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Named connections, {@code {default, profiles: {name: {url, database, auth}}}}, as variables. */
final class ConnectionsFile {
  private static final Map<String, String> VARIABLES =
      Map.of(
          "url", "ARANGO_URL",
          "database", "ARANGO_DB",
          "loadBalancing", "ARANGO_LOAD_BALANCING",
          "logLevel", "LOG_LEVEL");
  private static final Map<String, String> AUTH_VARIABLES =
      Map.of("username", "ARANGO_USERNAME", "password", "ARANGO_PASSWORD", "token", "ARANGO_TOKEN");

  /** Other servers tune their driver with these. Here the gate's limits do that work. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of("poolSize", "timeout", "maxRetries", "retryOnConflict", "allowDirtyRead");

  private ConnectionsFile() {}

  /** The named connection, else the file's default, else nothing. */
  static Map<String, String> read(Path file, Optional<String> name, Consumer<String> warnings) {
    JsonNode content = JsonFiles.object(file);
    if (!content.path("profiles").isObject()) {
      throw new SettingsException(
          file + " must hold an object with the connections under \"profiles\".");
    }
    for (String key : keys(content)) {
      String suggestion = Texts.suggestion(key, Set.of("default"));
      if (!key.equals("default") && !suggestion.isEmpty()) {
        throw new SettingsException(file + ": unknown key " + Json.quote(key) + "." + suggestion);
      }
    }
    String chosen = name.orElse(content.path("default").asText(""));
    if (chosen.isEmpty()) {
      return Map.of();
    }
    JsonNode profiles = content.path("profiles");
    if (!profiles.path(chosen).isObject()) {
      throw new SettingsException(
          "%s has no connection %s under \"profiles\". It has: %s."
              .formatted(file, Json.quote(chosen), String.join(", ", keys(profiles))));
    }
    String place = file + ", connection " + Json.quote(chosen);
    Map<String, String> values = new HashMap<>();
    for (String key : keys(profiles.get(chosen))) {
      JsonNode value = profiles.get(chosen).get(key);
      if (key.equals("auth") && value.isObject()) {
        for (String part : keys(value)) {
          values.put(variable(AUTH_VARIABLES, part, place), text(part, value.get(part), place));
        }
      } else if (WITHOUT_EFFECT.contains(key)) {
        warnings.accept(place + ": " + key + " has no effect on this server.");
      } else if (key.equals("auth")) {
        throw new SettingsException(place + ": auth must be {username, password} or {token}.");
      } else {
        values.put(variable(VARIABLES, key, place), text(key, value, place));
      }
    }
    if (values.getOrDefault("ARANGO_URL", "").isBlank()) {
      throw new SettingsException(place + " has no url.");
    }
    return values;
  }

  private static List<String> keys(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).toList();
  }

  private static String variable(Map<String, String> variables, String key, String place) {
    String variable = variables.get(key);
    if (variable == null) {
      String suggestion = Texts.suggestion(key, variables.keySet());
      throw new SettingsException(place + ": unknown key " + Json.quote(key) + "." + suggestion);
    }
    return variable;
  }

  private static String text(String key, JsonNode value, String place) {
    if (value.isArray() && key.equals("url")) {
      return String.join(",", Json.strings(value));
    }
    if (value.isContainerNode()) {
      throw new SettingsException(place + ": " + key + " must be text.");
    }
    return value.asText("");
  }
}
