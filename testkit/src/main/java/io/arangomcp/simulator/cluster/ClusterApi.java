package io.arangomcp.simulator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.arangomcp.simulator.Deployment;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedClock;
import io.arangomcp.simulator.SimulatedError;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Request;
import io.arangomcp.simulator.http.Router;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The health and maintenance modes of one coordinator, three DB-Servers and one agent. */
public final class ClusterApi {
  private static final String AGENT = "AGNT-0001";
  private static final String SUPERVISION = "supervision";
  private static final long DEFAULT_MAINTENANCE_SECONDS = 3600;

  private final SimulatedClock clock;
  private final Map<String, Instant> maintenanceUntil = new ConcurrentHashMap<>();

  public ClusterApi(SimulatedClock clock) {
    this.clock = clock;
  }

  public void register(Router router) {
    router.add(
        "GET /_admin/server/id",
        request ->
            request.deployment().cluster()
                ? Reply.ok(Json.object().put("id", Deployment.COORDINATOR))
                : Reply.error(new SimulatedError(500, 500, "internal server error")));
    router.add(
        "GET /_api/cluster/endpoints",
        request ->
            request.deployment().cluster()
                ? Reply.ok(
                    Json.object()
                        .set(
                            "endpoints",
                            Json.array(List.of(Json.object().put("endpoint", endpoint(request))))))
                : Reply.error(
                    ErrorCode.NOT_IMPLEMENTED.withMessage(
                        "cannot serve this request for this deployment type")));
    coordinated(router, "GET /_admin/cluster/health", this::health);
    coordinated(
        router,
        "GET /_admin/cluster/numberOfServers",
        _ ->
            Reply.ok(
                Json.object()
                    .put("numberOfDBServers", Deployment.DB_SERVERS.size())
                    .put("numberOfCoordinators", 1)
                    .set("cleanedServers", Json.array(List.of()))));
    coordinated(
        router,
        "GET /_admin/cluster/nodeStatistics",
        request -> forward(router, request, "ServerID", "_admin", "statistics"));
    coordinated(
        router,
        "GET /_admin/cluster/statistics",
        request -> forward(router, request, "DBserver", "_admin", "statistics"));
    coordinated(
        router,
        "GET /_admin/cluster/nodeVersion",
        request -> forward(router, request, "ServerID", "_api", "version"));
    coordinated(
        router,
        "GET /_admin/cluster/nodeEngine",
        request -> forward(router, request, "ServerID", "_api", "engine"));
    administrative(
        router,
        "GET /_admin/cluster/maintenance",
        _ ->
            Reply.result(
                200,
                TextNode.valueOf(maintenance(SUPERVISION).isPresent() ? "Maintenance" : "Normal")));
    administrative(router, "PUT /_admin/cluster/maintenance", this::superviseOrNot);
    administrative(
        router,
        "GET /_admin/cluster/maintenance/*",
        request ->
            maintenance(request.segment(3))
                .map(
                    until ->
                        Reply.result(
                            200,
                            Json.object()
                                .put("Mode", "maintenance")
                                .put("Until", until.toString())))
                .orElseGet(() -> Reply.ok(Json.object())));
    administrative(router, "PUT /_admin/cluster/maintenance/*", this::maintainServer);
  }

  /** Adds a route for an administrator on a coordinator. */
  static void administrative(Router router, String route, Function<Request, Reply> handler) {
    coordinated(
        router,
        route,
        request ->
            request.caller().isAdministrator()
                ? handler.apply(request)
                : Reply.error(ErrorCode.HTTP_FORBIDDEN.error()));
  }

  static String shortName(String server) {
    return server.replace("PRMR-", "DBServer").replace("CRDN-", "Coordinator");
  }

  private static void coordinated(Router router, String route, Function<Request, Reply> handler) {
    router.add(
        route,
        request ->
            request.deployment().cluster()
                ? handler.apply(request)
                : Reply.error(
                    ErrorCode.HTTP_FORBIDDEN.withMessage("only allowed on coordinators")));
  }

  private Reply health(Request request) {
    ObjectNode health = Json.object();
    for (String server : servers()) {
      boolean coordinator = server.equals(Deployment.COORDINATOR);
      ObjectNode node =
          node(request, coordinator ? "Coordinator" : "DBServer")
              .put("Endpoint", coordinator ? endpoint(request) : internalEndpoint(server));
      node.put("ShortName", shortName(server))
          .put("SyncStatus", "SERVING")
          .put("SyncTime", now().toString())
          .put("LastAckedTime", now().toString());
      health.set(
          server,
          request.deployment().isVersion4() ? node : node.put("Timestamp", now().toString()));
    }
    health.set(
        AGENT,
        node(request, "Agent")
            .put("Endpoint", internalEndpoint(AGENT))
            .put("Leader", AGENT)
            .put("Leading", true)
            .put("LastAckedTime", 0));
    return Reply.ok(
        Json.object()
            .put("ClusterId", "00000000-0000-4000-8000-000000000001")
            .set("Health", health));
  }

  private Reply superviseOrNot(Request request) {
    String mode = request.json().asText();
    if (mode.equals("off")) {
      maintenanceUntil.remove(SUPERVISION);
      return Reply.ok(Json.object().put("warning", "Cluster supervision reactivated."));
    }
    if (!mode.matches("on|\\d{1,9}")) {
      throw ErrorCode.BAD_PARAMETER.withMessage("string expected with value `on` or `off`");
    }
    Instant until =
        now().plusSeconds(mode.equals("on") ? DEFAULT_MAINTENANCE_SECONDS : Long.parseLong(mode));
    maintenanceUntil.put(SUPERVISION, until);
    return Reply.ok(
        Json.object()
            .put(
                "warning",
                "Cluster supervision deactivated. It will be reactivated automatically on "
                    + until
                    + " unless this call is repeated until then."));
  }

  private Reply maintainServer(Request request) {
    JsonNode body = request.json();
    String mode = body.path("mode").asText();
    if (!Set.of("maintenance", "normal").contains(mode)) {
      throw ErrorCode.BAD_PARAMETER.withMessage(
          "object expected with attribute 'mode' and optional attribute 'timeout'");
    }
    if (!Deployment.DB_SERVERS.contains(request.segment(3))) {
      throw new SimulatedError(412, 412, "precondition failed");
    }
    maintenanceUntil.put(
        request.segment(3),
        now()
            .plusSeconds(
                mode.equals("normal")
                    ? 0
                    : body.path("timeout").asLong(DEFAULT_MAINTENANCE_SECONDS)));
    return Reply.ok(Json.object());
  }

  private Optional<Instant> maintenance(String of) {
    return Optional.ofNullable(maintenanceUntil.get(of)).filter(now()::isBefore);
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS);
  }

  private static Reply forward(Router router, Request request, String parameter, String... path) {
    String wanted = request.parameter(parameter);
    if (servers().stream()
        .noneMatch(server -> server.equals(wanted) || shortName(server).equals(wanted))) {
      throw ErrorCode.HTTP_BAD_PARAMETER.withMessage(
          wanted.isEmpty() ? "missing parameter `" + parameter + "`" : "unknown server");
    }
    return router.dispatch(request.derive("GET", List.of(path), Map.of(), new byte[0]));
  }

  private static ObjectNode node(Request request, String role) {
    return Json.object()
        .put("Role", role)
        .put("Status", "GOOD")
        .put("CanBeDeleted", false)
        .put("Engine", "rocksdb")
        .put("Version", request.deployment().versionText());
  }

  private static List<String> servers() {
    return Stream.concat(Stream.of(Deployment.COORDINATOR), Deployment.DB_SERVERS.stream())
        .toList();
  }

  private static String endpoint(Request request) {
    return "tcp://" + request.header("host");
  }

  private static String internalEndpoint(String server) {
    return "tcp://" + server.toLowerCase(Locale.ROOT) + ".invalid:8529";
  }
}
