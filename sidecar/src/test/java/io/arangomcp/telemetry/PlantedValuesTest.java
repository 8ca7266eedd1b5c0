package io.arangomcp.telemetry;

import static io.arangomcp.testing.TestJson.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.Await;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.SidecarProcess;
import io.arangomcp.testing.StdioClient;
import io.arangomcp.testing.TestIssuer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The real process, with every signal on and the log at its most talkative. */
class PlantedValuesTest {
  private static final String PLANT = "PLANTED";
  private static final String FORGERY =
      "x\n[01/01/26 00:00:00] INFO [request=- trace=-] forged\r\u0085\u2028\033[2K\"}";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void noSecretOrDataIsRecordedAndNoLineIsForged() throws IOException {
    Collector collector = sandbox.closing(new Collector());
    TestIssuer issuer = new TestIssuer(sandbox);
    String user = sandbox.user("app", "rw");
    sandbox
        .backend()
        .http()
        .patch("/_api/user/" + user, Map.of("passwd", PLANT + "-password"))
        .ok();
    sandbox.collection("notes", "{_key: 'a', text: 'PLANTED-stored'}");
    sandbox
        .db()
        .post(
            "/_api/index?collection=notes",
            json("{type: 'persistent', fields: ['text'], unique: true}"))
        .ok();
    JsonNode map =
        Json.object(
            "*",
            Json.object(
                "username",
                user,
                "password",
                PLANT + "-password",
                "databases",
                List.of(sandbox.name())));
    SidecarProcess sidecar =
        SidecarProcess.start(
            sandbox,
            "admin",
            issuer.settings(
                "LOG_LEVEL",
                "DEBUG",
                "MCP_ARANGO_CREDENTIALS_JSON",
                Json.text(map),
                "OTEL_TRACES_EXPORTER",
                "otlp",
                "OTEL_EXPORTER_OTLP_ENDPOINT",
                collector.url(),
                "OTEL_EXPORTER_OTLP_HEADERS",
                "Authorization=PLANTED-collector"));
    HttpSidecar http = sidecar.http();
    String bearer = TestIssuer.bearer(issuer.claims(FORGERY).put("email", PLANT));
    McpClient client = http.client(FORGERY, bearer);
    ObjectNode values = Json.object("v", PLANT + "-bound");
    ObjectNode insert =
        Json.object(
            "aql_query",
            "INSERT {text: @v, more: 'PLANTED-literal'} INTO notes",
            "bind_vars",
            values);
    String confirmation = client.token("execute-aql-query", insert);

    assertThat(client.call("read-aql-query", "aql_query", "FOR n IN notes RETURN n").text())
        .contains("PLANTED-stored");
    client.call("execute-aql-query", insert).error("confirmation_required");
    client
        .call("execute-aql-query", insert.deepCopy().put("confirmation_token", confirmation))
        .data();
    client.confirmed("execute-aql-query", insert).error("1210");
    assertThat(
            client
                .call("read-aql-query", "aql_query", "RETURN FAIL(@v)", "bind_vars", values)
                .text())
        .contains(PLANT);
    client.call("execute-aql-query", "aql_query", "RETURN PLANTED syntax").error("1501");
    client.call(
        "create-document", "collection_name", "notes", "document_data", Json.object("text", PLANT));
    client.call("create-user", "username", "someone", "password", PLANT);
    client.call("execute-aql-query", PLANT, PLANT);
    client.call(PLANT);
    client.request(PLANT);
    client.request("resources/read", "uri", "arangodb://manuals/PLANTED");
    client.call("begin-transaction", "database_name", FORGERY);
    client.call(FORGERY);
    http.send(
        "POST",
        "/mcp?token=PLANTED",
        "{\"PLANTED",
        "Authorization",
        bearer,
        "X-Request-ID",
        "PLANTED id");
    http.send("POST", "/mcp", "{}", "Authorization", "Bearer PLANTED.PLANTED.PLANTED");
    http.send(PLANT, "/PLANTED", null);
    for (String malformed :
        List.of(
            "GET /mcp?PLANTED=%zz HTTP/1.1\r\nHost: localhost",
            "GET /mcp HTTP/1.1\r\nHost: PLANTED:x",
            "GET /mcp HTTP/1.1\r\nAuthorization PLANTED",
            "POST /mcp?token=PLANTED HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\nAuthorization: "
                + bearer
                + "\r\n\r\nPLANTED")) {
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), http.url("/").getPort())) {
        socket.getOutputStream().write((malformed + "\r\n\r\n").getBytes(UTF_8));
        socket.shutdownOutput();
        socket.getInputStream().readAllBytes();
      }
    }
    String metrics = http.get("/metrics", "Authorization", bearer).body();
    sidecar.terminate();
    sidecar.awaitExit();

    String log = sandbox.processLog();
    assertThat(log).contains("catalog_action", "DEBUG", "AQL <redacted len=", "forged");
    assertThat(metrics).contains("execute-aql-query").doesNotContain("forged", sandbox.name());
    assertThat(collector.everything())
        .contains("arango.database")
        .doesNotContain("forged", sandbox.name());
    assertThat(List.of(log, metrics, collector.everything()))
        .allSatisfy(
            signal ->
                assertThat(signal)
                    .doesNotContain(
                        PLANT,
                        McpClient.SECRET,
                        sandbox.backend().rootPassword(),
                        confirmation,
                        bearer.substring(bearer.lastIndexOf('.'))));
    assertThat(log.split("\\R"))
        .allMatch(
            line ->
                line.matches("\\[[0-9/]{8} [0-9:]{8}] [A-Z]+ \\[request=\\S+ trace=\\S+] \\P{Cc}+"))
        .noneMatch(line -> line.startsWith("[01/01/26"));
  }

  @Test
  void onStdioNoTelemetryOrIdentityLibraryIsLoadedAndJsonLinesStayWhole() throws IOException {
    Process process =
        sandbox.startProcess(
            sandbox.variables(
                "MCP_PROFILE", "developer", "LOG_FORMAT", "json", "LOG_AQL_QUERIES", "true"),
            List.of("-Xlog:class+load:file=classes.log"));
    StdioClient client = sandbox.clientOf(process);
    String query = "/* \n{\"forged\": 1}\u2028 */ RETURN @v";

    client
        .call("execute-aql-query", "aql_query", query, "bind_vars", Json.object("v", PLANT))
        .data();
    client.close();
    Await.result(process.onExit());

    assertThat(Files.readString(sandbox.directory().resolve("classes.log")).lines())
        .filteredOn(
            line -> line.matches(".*] (io.prometheus|io.opentelemetry|com.nimbusds|io.helidon).*"))
        .isEmpty();
    assertThat(sandbox.processLog()).doesNotContain(PLANT);
    assertThat(sandbox.processLog().split("\\R"))
        .extracting(line -> Json.parse(line).get("message").asText())
        .contains("AQL " + query, "catalog_action");
  }
}
