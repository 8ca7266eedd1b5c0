package io.arangomcp.simulator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Deployment;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.http.Reply;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.query.Cursors;
import io.arangomcp.simulator.query.Queries;
import io.arangomcp.simulator.store.Store;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Status, statistics and metrics: the part of each that has a meaning in the simulator. */
public final class MonitoringApi {
  private final Store store;
  private final Queries queries;
  private final Cursors cursors;
  private final long started;
  private final Map<String, Long> requestsByMethod = new ConcurrentHashMap<>();

  public MonitoringApi(Store store, Queries queries, Cursors cursors) {
    this.store = store;
    this.queries = queries;
    this.cursors = cursors;
    this.started = store.clock().millis();
  }

  public void register(Router router) {
    router.add("GET /_admin/status", _ -> status());
    router.add("GET /_admin/statistics", _ -> statistics());
    router.add("GET /_admin/metrics", _ -> metrics());
    router.add("GET /_admin/metrics/v2", _ -> metrics());
  }

  public void count(String method) {
    requestsByMethod.merge(method, 1L, Long::sum);
  }

  private Reply status() {
    Deployment deployment = store.deployment();
    ObjectNode status =
        Json.object()
            .put("server", "arango")
            .put("version", deployment.versionText())
            .put("pid", ProcessHandle.current().pid())
            .put("license", "enterprise")
            .put("host", "localhost");
    ObjectNode info =
        status
            .putObject("serverInfo")
            .put("maintenance", false)
            .put("role", deployment.role())
            .put("readOnly", false);
    info.putObject("progress").put("phase", "in wait").put("feature", "").put("recoveryTick", 0);
    if (deployment.cluster()) {
      info.put("persistedId", Deployment.COORDINATOR)
          .put("serverId", Deployment.COORDINATOR)
          .put("rebootId", 1)
          .put("state", "SERVING");
    }
    if (!deployment.isVersion4()) {
      status.put("mode", "server").put("operationMode", "server").put("foxxApi", deployment.foxx());
      info.put("writeOpsEnabled", true);
    }
    return Reply.json(200, status);
  }

  private Reply statistics() {
    ObjectNode statistics =
        Json.object().put("time", store.clock().millis() / 1000.0).put("enabled", true);
    Runtime runtime = Runtime.getRuntime();
    statistics
        .putObject("system")
        .put("residentSize", runtime.totalMemory())
        .put("residentSizePercent", (double) runtime.totalMemory() / runtime.maxMemory())
        .put("numberOfThreads", Thread.activeCount());
    ObjectNode http = statistics.putObject("http").put("requestsTotal", requests());
    for (String method : List.of("Get", "Head", "Post", "Put", "Patch", "Delete", "Options")) {
      http.put(
          "requests" + method, requestsByMethod.getOrDefault(method.toUpperCase(Locale.ROOT), 0L));
    }
    statistics
        .putObject("server")
        .put("uptime", uptime())
        .put("physicalMemory", runtime.maxMemory());
    return Reply.ok(statistics);
  }

  private Reply metrics() {
    String text =
        metric("aql_current_query", "Queries now running", queries.count())
            + metric("aql_cursors_active", "Cursors now open", cursors.count())
            + metric(
                "http_request_statistics_total_requests_total", "Requests received", requests())
            + metric(
                "process_statistics_resident_set_size",
                "Bytes of memory in use",
                Runtime.getRuntime().totalMemory())
            + metric(
                "server_statistics_physical_memory",
                "Bytes of memory available",
                Runtime.getRuntime().maxMemory())
            + metric("server_statistics_server_uptime_total", "Seconds since the start", uptime());
    return new Reply(
        200, Map.of("content-type", "text/plain; charset=utf-8"), text.getBytes(UTF_8));
  }

  private String metric(String name, String help, Number value) {
    return """
        # HELP %1$s %2$s
        # TYPE %1$s %3$s
        %1$s{role="%4$s"} %5$s
        """
        .formatted(
            "arangodb_" + name,
            help,
            name.endsWith("_total") ? "counter" : "gauge",
            store.deployment().role(),
            value);
  }

  private long requests() {
    return requestsByMethod.values().stream().mapToLong(Long::longValue).sum();
  }

  private double uptime() {
    return (store.clock().millis() - started) / 1000.0;
  }
}
