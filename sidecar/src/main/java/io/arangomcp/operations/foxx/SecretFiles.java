package io.arangomcp.operations.foxx;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What no bundle may hold, since every reader of a database can download its services.
 *
 * <p>Files are known by their content, so a link, a copy or an entry of a zip is found too, and so
 * is the configuration file of an earlier install that this command does not name. A secret in any
 * other file is not found.
 */
final class SecretFiles {
  /** Files of variables, and the clients' files for which {@code init} prints a password. */
  private static final Pattern KNOWN_BY_NAME =
      Pattern.compile(
          "(.*/)?(\\.env(rc|\\.[^/]*)?|(\\.mcp|\\.cursor/mcp|\\.vscode/mcp|mcp_config|claude_desktop_config)\\.json)");

  private final List<byte[]> contents = new ArrayList<>();
  private final JsonNode options;

  SecretFiles(List<Path> named, JsonNode manifest) throws IOException {
    for (Path file : named) {
      contents.add(Files.readAllBytes(file));
    }
    options = manifest.path("configuration");
  }

  List<String> among(Map<String, byte[]> files) {
    return files.entrySet().stream()
        .filter(file -> isSecret(file.getKey(), file.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private boolean isSecret(String name, byte[] content) {
    return KNOWN_BY_NAME.matcher(name).matches()
        || (content.length > 0
            && contents.stream().anyMatch(secret -> Arrays.equals(secret, content)))
        || (!options.isEmpty() && isConfiguration(content));
  }

  /** Whatever {@code --config-file} would accept, if it holds a value. */
  private boolean isConfiguration(byte[] content) {
    try {
      JsonNode json = Json.parseInput(content);
      return json.isObject() && !json.isEmpty() && Json.names(json).stream().allMatch(options::has);
    } catch (JsonProcessingException notJson) {
      return false;
    }
  }
}
