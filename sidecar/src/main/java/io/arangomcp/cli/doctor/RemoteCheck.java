package io.arangomcp.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.transport.Versions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;

/** Checks a running sidecar as a client finds it. {@code helm test} runs this. */
public record RemoteCheck(Report report, HttpClient http, URI url, Optional<String> token) {

  public void run() throws InterruptedException {
    try {
      readiness();
      if (!report.hasFailed()) {
        access();
      }
    } catch (IOException e) {
      String remedy = "Check the URL, the certificate, and that the sidecar is running.";
      report.fail("connection", url + " cannot be reached: " + e, remedy);
    }
  }

  private void readiness() throws IOException, InterruptedException {
    HttpResponse<String> reply = send(HttpRequest.newBuilder(url.resolve("readyz")));
    switch (reply.statusCode()) {
      case 200 -> {
        String version = json(reply).path("server_version").asText();
        report.ok("readiness", "The sidecar reaches ArangoDB " + version + ".");
      }
      case 404 -> report.note("readiness", "The probe is not published at this address.");
      default ->
          report.fail(
              "readiness",
              "The sidecar is not ready (HTTP " + reply.statusCode() + ").",
              "Its log says why. On Kubernetes, see also whether the setup Job has finished.");
    }
  }

  private void access() throws IOException, InterruptedException {
    HttpResponse<String> anonymous = send(listTools());
    if (anonymous.statusCode() == 401) {
      report.ok("access", "A caller without a login is refused.");
    } else if (anonymous.statusCode() == 200) {
      report.warn(
          "access", "A caller without a login is served.", "Set MCP_AUTH_TOKEN on the sidecar.");
    } else {
      String remedy = "Check the URL's path, and that its host is in MCP_ALLOWED_HOSTS.";
      report.fail("access", describe(anonymous), remedy);
      return;
    }
    if (token.isEmpty()) {
      report.note("tools", "Not listed, since MCP_AUTH_TOKEN is not set.");
      return;
    }
    HttpResponse<String> listing =
        send(listTools().header("Authorization", "Bearer " + token.get()));
    int tools = json(listing).at("/result/tools").size();
    if (tools > 0) {
      report.ok("tools", "The token is accepted, and " + tools + " tools are listed.");
    } else {
      report.fail("tools", describe(listing), "Check that MCP_AUTH_TOKEN is the sidecar's.");
    }
  }

  private HttpRequest.Builder listTools() {
    ObjectNode request = Json.object("jsonrpc", "2.0", "id", 1, "method", "tools/list");
    request.set("params", Json.object("_meta", Versions.modernMeta()));
    return HttpRequest.newBuilder(url)
        .headers(
            "Content-Type", "application/json",
            "Accept", "application/json, text/event-stream",
            "MCP-Protocol-Version", Versions.MODERN,
            "Mcp-Method", "tools/list")
        .POST(HttpRequest.BodyPublishers.ofString(Json.text(request)));
  }

  private HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return http.send(
        request.timeout(InspectedDatabase.PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static JsonNode json(HttpResponse<String> reply) {
    try {
      return Json.parse(reply.body());
    } catch (UncheckedIOException notJson) {
      return Json.object();
    }
  }

  private static String describe(HttpResponse<String> reply) {
    return "The answer was HTTP " + reply.statusCode() + ": " + Texts.abbreviate(reply.body(), 300);
  }
}
