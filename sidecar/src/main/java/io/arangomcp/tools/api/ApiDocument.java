package io.arangomcp.tools.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.arango.Reply;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.config.TextFiles;
import io.arangomcp.gate.tool.Call;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * ArangoDB's OpenAPI document, from the operator's file or else from the server. It is read when
 * first needed, and again after a while, since the server may have been upgraded.
 */
public final class ApiDocument {
  private static final Duration KEPT_FOR = Duration.ofMinutes(10);
  private static final int MOST_MEBIBYTES = 8;

  private record Kept(Map<String, Described> operations, Instant until) {}

  private final Optional<Path> file;
  private final InstantSource clock;
  private volatile @Nullable Kept kept;

  /**
   * @throws SettingsException if the operator names a file that is not there
   */
  public ApiDocument(Settings settings, InstantSource clock) {
    this.file = settings.find(PolicySettings.OPENAPI_FILE).map(settings::resolve);
    this.clock = clock;
    if (file.isPresent() && !Files.isRegularFile(file.get())) {
      throw new SettingsException(
          "MCP_OPENAPI_FILE names " + file.get() + ", which is not a file.");
    }
  }

  /**
   * By {@code operationId}.
   *
   * @throws Failure if there is no usable document, saying why
   */
  Map<String, Described> operations(Call call) {
    Kept known = kept;
    if (known == null || clock.instant().isAfter(known.until())) {
      Map<String, Described> fresh = file.map(ApiDocument::read).orElseGet(() -> fetch(call));
      known = new Kept(fresh, clock.instant().plus(KEPT_FOR));
      kept = known;
    }
    return known.operations();
  }

  private static Map<String, Described> read(Path file) {
    try {
      return operationsIn(Json.parseInput(TextFiles.read(file, MOST_MEBIBYTES)), file.toString());
    } catch (SettingsException e) {
      throw unusable(String.valueOf(e.getMessage()));
    } catch (JsonProcessingException e) {
      throw unusable(file + " is not JSON: " + Texts.abbreviate(e.getOriginalMessage(), 160) + ".");
    }
  }

  private static Map<String, Described> fetch(Call call) {
    Reply reply = call.database().server().apiDescription();
    if (reply.status() != 200) {
      throw unusable("This ArangoDB does not serve its OpenAPI document.");
    }
    return operationsIn(reply.json(), "What ArangoDB serves");
  }

  private static Map<String, Described> operationsIn(JsonNode document, String source) {
    Map<String, Described> operations = new LinkedHashMap<>();
    for (JsonNode methods : document.path("paths")) {
      for (JsonNode operation : methods) {
        if (operation.path("operationId").isTextual()) {
          operations.put(operation.path("operationId").asText(), new Described(operation));
        }
      }
    }
    if (!document.path("openapi").asText().startsWith("3.") || operations.isEmpty()) {
      throw unusable(source + " is not an OpenAPI 3 document with operations.");
    }
    return operations;
  }

  private static Failure unusable(String cause) {
    return Failure.ofTool(
        cause + " The operator can set MCP_OPENAPI_FILE to ArangoDB's openapi.json.");
  }
}
