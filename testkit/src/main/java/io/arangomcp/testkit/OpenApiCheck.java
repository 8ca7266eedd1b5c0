package io.arangomcp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.arangomcp.simulator.ReceivedRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks a request against ArangoDB's own OpenAPI description: its route, query parameters and JSON
 * body. The descriptions are read from the folder in {@code ARANGODB_RECORDINGS}.
 *
 * <p>It is stricter than a server, which ignores unknown parameters and attributes. Paths that
 * belong to a Foxx service are not described, and pass.
 */
public final class OpenApiCheck {
  static final ObjectMapper JSON = new ObjectMapper();

  /** Problems that are the description's and not the request's, each with the evidence. */
  private static final List<Pattern> EXCEPTIONS =
      Stream.of(
              // Manual, "API versioning": the description does not describe itself.
              "GET (/_arango/\\w+)?/openapi\\.json: no such route",
              // js/apps/system/_admin/aardvark/APP/aardvark.js: where 3.x serves the description.
              "GET /_admin/aardvark/api/swagger\\.json: no such route",
              // Manual, "Cluster administration": shown in a guide only.
              "GET /_admin/cluster/shardDistribution: no such route",
              // RestAdminClusterHandler.cpp serves both; the description leaves them out.
              "GET /_admin/cluster/(numberOfServers|nodeStatistics): no such route",
              // Manual, "Graphs": an edge is a document, with any attributes beside _from and _to.
              "(POST|PUT) /_api/gharial/\\{graph}/edge/\\{collection}.*: body/(?!_from|_to).*additional properties",
              // Manual, "Schema validation": null removes a schema.
              "PUT /_api/collection/.*/properties: body/schema: null found.*",
              // Manual, "Computed Values": null removes them.
              "PUT /_api/collection/.*/properties: body/computedValues: null found.*",
              // RestDocumentHandler.cpp reads it on insert, update and replace.
              "(POST|PUT|PATCH) /_api/document[^:]*: .*\\bskipDocumentValidation\\b.*",
              // Manual, "Sharding": shardKeys is a list.
              "POST /_api/collection: body/shardKeys: array found.*",
              // Recordings HttpGharialCreateSatellite and HttpGharialCreateDisjointSmart.
              "POST /_api/(gharial|collection): body(/options)?/replicationFactor: string found.*",
              "POST /_api/gharial: body/options/isDisjoint: .*additional properties",
              // Recordings RestIndexCreateNewFulltext and RestIndexCreateNewInverted.
              "POST /_api/index: body/minLength: required .*",
              "POST /_api/index: body/fields/\\d+: string found, object expected",
              // Indexes/IndexFactory.cpp: an index can be created from what its listing shows.
              "POST /_api/index: body/(unique|sparse|estimates|version|(best|worst)IndexedLevel|maxNumCoverCells|trainingState|errorMessage): .*additional properties",
              "POST /_api/index: body/primarySort/fields/\\d+/(direction: required .*|asc: .*additional properties)",
              // Recording RestBackupDownloadBackupStarted: asking for progress needs only the id.
              "POST /_admin/backup/download: body/(remoteRepository|config): required .*")
          .map(Pattern::compile)
          .toList();

  private static final Map<Integer, OpenApiCheck> LOADED = new ConcurrentHashMap<>();

  private final int majorVersion;
  private final List<OpenApiOperation> operations = new ArrayList<>();

  private OpenApiCheck(int majorVersion, Path file) {
    this.majorVersion = majorVersion;
    try {
      for (Map.Entry<String, JsonNode> path :
          JSON.readTree(file.toFile()).path("paths").properties()) {
        for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
          operations.add(new OpenApiOperation(method.getKey(), path.getKey(), method.getValue()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "ARANGODB_RECORDINGS is set, but " + file + " cannot be read", e);
    }
  }

  /** The check for ArangoDB 3 or 4; empty when {@code ARANGODB_RECORDINGS} is not set. */
  public static Optional<OpenApiCheck> forVersion(int major) {
    return Recordings.openApi(major)
        .map(file -> LOADED.computeIfAbsent(major, _ -> new OpenApiCheck(major, file)));
  }

  /** One sentence for each way in which the request departs from the description. */
  public List<String> problems(ReceivedRequest request) {
    return problems(
        request.method(), request.path(), request.parameters(), request.body().getBytes(UTF_8));
  }

  List<String> problems(
      String method, String rawPath, Map<String, String> parameters, byte[] body) {
    String route = rawPath.replaceFirst("/_db/[^/]+", "");
    if (majorVersion == 3 && !route.startsWith("/_") && !route.equals("/openapi.json")) {
      return List.of();
    }
    List<OpenApiOperation> matching =
        operations.stream().filter(operation -> operation.matches(method, rawPath)).toList();
    long fewest = matching.stream().mapToLong(OpenApiOperation::placeholders).min().orElse(0);
    return matching.stream()
        .filter(operation -> operation.placeholders() == fewest && suits(operation, body))
        .map(
            operation ->
                unexcused(
                    Stream.concat(
                            operation.parameterProblems(parameters).stream(),
                            operation.bodyProblems(body).stream())
                        .map(problem -> operation.name() + ": " + problem)))
        .min(Comparator.comparingInt(List::size))
        .orElseGet(
            () ->
                unexcused(
                    Stream.of(
                        method
                            + " "
                            + route
                            + (matching.isEmpty()
                                ? ": no such route"
                                : ": no such index type '" + typeIn(body) + "'"))));
  }

  private static List<String> unexcused(Stream<String> problems) {
    return problems
        .filter(
            problem ->
                EXCEPTIONS.stream().noneMatch(exception -> exception.matcher(problem).matches()))
        .toList();
  }

  /**
   * Creating an index is described once for each type, and once more in a form that accepts
   * anything.
   */
  private static boolean suits(OpenApiOperation operation, byte[] body) {
    return !operation.name().equals("POST /_api/index")
        || (!operation.variant().isEmpty() && typeIn(body).startsWith(operation.variant()));
  }

  private static String typeIn(byte[] body) {
    try {
      return JSON.readTree(body).path("type").asText();
    } catch (IOException e) {
      return "";
    }
  }
}
