package io.arangomcp.deploy;

import static io.arangomcp.deploy.Release.named;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.simulator.Simulator;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.HttpSidecar;
import io.arangomcp.testing.McpClient;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.TestCertificate;
import io.arangomcp.testing.TestIssuer;
import io.arangomcp.testkit.ArangoHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the real program with what each mode of the chart, and Compose, render. */
@NeedsDeploymentTools
class DriftTest {
  private static final String ADMIN = "admin-of-the-tests";
  private static final String USER = "user-of-the-tests";
  private static final String CONSOLE = "console-of-the-tests";
  private static final String SIDECAR = "arangodb-mcp";
  private static final List<String> COMPOSE_SECRETS =
      List.of(
          "ARANGO_ROOT_PASSWORD=" + ADMIN,
          "ARANGO_PASSWORD=" + USER,
          "MCP_AUTH_TOKEN=" + HttpSidecar.TOKEN);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private final Map<String, String> secret =
      new HashMap<>(
          Map.of(
              // As `echo` leaves it.
              "arango-root-password",
              USER + "\n",
              "mcp-auth-token",
              HttpSidecar.TOKEN,
              "mcp-confirmation-secret",
              McpClient.SECRET,
              "mcp-console-secret",
              CONSOLE,
              "mcp-console-oidc-client-secret",
              "client-of-the-tests",
              "mcp-state-password",
              "state-of-the-tests",
              "mcp-state-secret",
              "signs-the-state-of-the-tests"));
  private Node node;
  private ArangoHttp root;

  @BeforeEach
  void startArangodb() {
    start(Simulator.builder());
  }

  private void start(Simulator.Builder builder) {
    Simulator server =
        sandbox.closing(builder.rootPassword(ADMIN).authenticationSystemOnly(false).start());
    root = ArangoHttp.of(server.url(), "root", ADMIN);
    node = new Node(sandbox, server.url());
    node.store("secret", "mcp", secret);
    node.store("secret", "mcp-admin", Map.of("username", "root", "password", ADMIN));
    for (String authority : List.of("arangodb-ca", "mcp-db-ca", "orders-ca")) {
      node.store("secret", authority, Map.of("ca.crt", TestCertificate.LOOPBACK.certificate()));
    }
  }

  /** Runs the Job, and gives what it printed. */
  private String install(Release release, String expectedUrl) {
    node.storeAll(release);
    JsonNode job = release.pod("Job");
    StringBuilder printed = new StringBuilder();
    Stream.concat(job.path("initContainers").valueStream(), job.path("containers").valueStream())
        .map(step -> node.prepare(step, job.path("volumes")))
        .forEach(
            step -> {
              assertThat(step.variables()).containsEntry("ARANGO_HOSTS", expectedUrl);
              printed.append(node.complete(step));
            });
    return printed.toString();
  }

  private int serve(JsonNode pod, String list, String expectedUrl) {
    Node.Container sidecar = node.prepare(named(pod.path(list), SIDECAR), pod.path("volumes"));
    assertThat(sidecar.variables())
        .containsEntry("ARANGO_HOSTS", expectedUrl)
        .doesNotContainValue(ADMIN);
    return node.serve(sidecar);
  }

  private static HttpSidecar at(int port) {
    return new HttpSidecar(port, Clock.systemUTC());
  }

  private static String user(McpClient client) {
    return client
        .call("read-aql-query", "aql_query", "RETURN CURRENT_USER()")
        .data()
        .at("/results/0")
        .asText();
  }

  /** Runs the pod of {@code helm test}, for which the Service's name leads to this port. */
  private String helmTest(Release release, int port) throws Exception {
    JsonNode pod = release.only("Pod").path("spec");
    Node.Container test = node.prepare(pod.at("/containers/0"), pod.path("volumes"));
    Path hosts =
        Files.writeString(sandbox.directory().resolve("hosts"), "127.0.0.1 mcp.ns.svc localhost\n");
    Process process =
        sandbox.startProcess(
            test.variables(),
            List.of("-Djdk.net.hosts.file=" + hosts),
            test.arguments().stream()
                .map(argument -> argument.replace(":80/", ":" + port + "/"))
                .toArray(String[]::new));
    String report = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%s", report, sandbox.processLog()).isZero();
    return report;
  }

  /** A transaction, a cursor and a confirmation, each passed from one sidecar to the other. */
  private void workInTurn(McpClient first, McpClient second, String database) {
    first.call("create-collection", "collection_name", "things").data();
    String id =
        first
            .call("begin-transaction", "write", List.of("things"))
            .data()
            .path("transaction_id")
            .asText();
    for (McpClient client : List.of(second, first)) {
      client
          .call(
              "create-document",
              "collection_name",
              "things",
              "document_data",
              Map.of("n", 1),
              "transaction_id",
              id)
          .data();
    }
    assertThat(root.database(database).query("FOR t IN things RETURN t")).isEmpty();
    second.confirmed("commit-transaction", "transaction_id", id).data();

    JsonNode page =
        first.call("read-aql-query", "aql_query", "FOR t IN things RETURN t.n", "limit", 1).data();
    assertThat(second.call("read-aql-query", "cursor", page.path("cursor")).data().path("results"))
        .hasSize(1);

    var removal = Json.object("aql_query", "FOR t IN things LIMIT 1 REMOVE t IN things");
    removal.put("confirmation_token", first.token("execute-aql-query", removal));
    first.call("execute-aql-query", removal).data();
    second.call("execute-aql-query", removal).error("confirmation_replayed");
    assertThat(root.database(database).query("FOR t IN things RETURN t")).hasSize(1);
  }

  @Test
  void standaloneWithTwoReplicas() throws Exception {
    Release release = Release.of("standalone");
    String url = "https://arangodb.data.svc:8529";
    install(release, url);
    int first = serve(release.pod("Deployment"), "containers", url);
    int second = serve(release.pod("Deployment"), "containers", url);

    assertThat(user(at(first).client())).isEqualTo("mcp");
    workInTurn(at(first).client(), at(second).client(), "shop");
    McpClient client = at(first).client();
    client
        .confirmed("execute-aql-query", "aql_query", "FOR i IN 1..11 INSERT {} INTO things")
        .error("max_changes_exceeded");
    assertThat(client.call("execute-aql-query", "aql_query", "INSERT {} INTO things").text())
        .contains("https://mcp.example.com/console");
    assertThat(release.only("Ingress").findValuesAsText("path")).contains("/console");
    assertThat(helmTest(release, second)).contains("tools are listed");
  }

  @Test
  void sidecarWithRulesTransactionsTemplatesAndAServiceOfTheOperators() {
    Release release = Release.of("sidecar");
    node.store(
        "configMap",
        "greeter",
        Map.of(
            "manifest.json",
            "{\"name\": \"greeter\", \"version\": \"1.0.0\", \"main\": \"index.js\", \"configuration\": {\"greeting\": {\"type\": \"string\"}}}",
            "index.js",
            """
            const router = require('@arangodb/foxx/router')();
            module.context.use(router);
            router.get('/greeting', (req, res) => res.json(module.context.configuration.greeting));
            """));
    install(release, "http://mcp-db.ns.svc:8529");
    assertThat(install(release, "http://mcp-db.ns.svc:8529")).doesNotContain("Created");
    ArangoHttp app = root.database("app");
    List.of("things", "salaries")
        .forEach(name -> app.post("/_api/collection", Map.of("name", name)).ok());

    McpClient client =
        at(serve(release.pod("StatefulSet"), "containers", "http://127.0.0.1:8529")).client();

    assertThat(client.call("list-collections").data().toString())
        .contains("things")
        .doesNotContain("salaries");
    assertThat(
            client
                .call("run-named-transaction", "name", "count-things")
                .data()
                .path("result")
                .toString())
        .isEqualTo("0");
    assertThat(client.call("stock-count").data().path("results").toString()).isEqualTo("[0]");
    client.call("create-collection", "collection_name", "old", "database_name", "archive").data();
    assertThat(app.get("/greeter/greeting").ok().asText()).isEqualTo("Ahoy");
    assertThat(app.post("/_api/foxx/download?mount=/greeter", null).text())
        .contains("index.js")
        .doesNotContain("..data");
  }

  @Test
  void operatorSingleOnVersion4WithDatabaseLogins() {
    start(Simulator.builder().version(Simulator.Version.V4));
    Release release = Release.of("operator-single", "policy.profile=developer");
    assertThat(install(release, "https://mcp-db.ns.svc:8529"))
        .contains("has no Foxx", "\"mcp\" ro on");

    int port =
        serve(
            release.only("ArangoDeployment").at("/spec/single"),
            "sidecars",
            "http://127.0.0.1:8530");

    String login = "Basic " + Base64.getEncoder().encodeToString(("root:" + ADMIN).getBytes(UTF_8));
    assertThat(user(at(port).client("root", login))).isEqualTo("root");
  }

  @Test
  void operatorClusterWithASidecarOnEachCoordinator() {
    start(Simulator.builder().cluster(true));
    Release release = Release.of("operator-cluster");
    install(release, "https://mcp-db.ns.svc:8529");
    JsonNode coordinators = release.only("ArangoDeployment").at("/spec/coordinators");
    McpClient first = at(serve(coordinators, "sidecars", "http://127.0.0.1:8530")).client();
    McpClient second = at(serve(coordinators, "sidecars", "http://127.0.0.1:8530")).client();

    workInTurn(first, second, "app");
    assertThat(first.call("describe-schema").meta().path("runtime").asText()).isEqualTo("foxx");
  }

  @Test
  void attachedWithOidcAndTls() throws Exception {
    TestIssuer issuer = sandbox.closing(new TestIssuer(sandbox));
    TestCertificate identity = TestCertificate.forNames("dns:mcp.ns.svc");
    node.store(
        "secret",
        "mcp-certificate",
        Map.of("tls.crt", identity.certificate(), "tls.key", identity.key()));
    secret.put("reader-password", USER);
    secret.put(
        "mcp-arango-credentials-json",
        Json.text(
            Json.object(
                "*",
                Json.object(
                    "username",
                    "mcp",
                    "password_env",
                    "READER_PASSWORD",
                    "databases",
                    List.of("_system")))));
    String[] values = {"auth.oidc.issuer=" + issuer.url(), "auth.oidc.allowInsecureHttp=true"};
    Release release = Release.of("operator-attached", values);
    install(release, "https://orders.ns.svc:8529");

    int secure = serve(Attachment.of(release, "{}").group(), "sidecars", "http://127.0.0.1:8530");
    assertThat(helmTest(release, secure)).contains("without a login is refused");

    Release plain = Release.of("operator-attached", values[0], values[1], "server.tlsSecret=");
    int port = serve(Attachment.of(plain, "{}").group(), "sidecars", "http://127.0.0.1:8530");
    String bearer =
        TestIssuer.bearer(
            issuer.claims("alice").set("arangodb_databases", Json.array(List.of("_system"))));
    assertThat(user(at(port).client("alice", bearer))).isEqualTo("mcp");
    assertThat(at(port).get("/console/sign-in").statusCode()).isEqualTo(200);
  }

  @Test
  void compose() throws IOException {
    for (String missing : COMPOSE_SECRETS) {
      List<String> others = COMPOSE_SECRETS.stream().filter(line -> !line.equals(missing)).toList();
      assertThat(composeConfig(others).err())
          .contains("required variable " + missing.replaceFirst("=.*", ""));
    }
    JsonNode services = Json.parse(composeConfig(COMPOSE_SECRETS).ok()).path("services");
    assertThat(services.findValuesAsText("host_ip")).containsExactly("127.0.0.1", "127.0.0.1");

    node.complete(service(services.path("provision")));
    node.complete(service(services.path("foxx")));
    assertThat(service(services.path("mcp")).variables()).doesNotContainValue(ADMIN);
    McpClient client = at(node.serve(service(services.path("mcp")))).client();

    assertThat(user(client)).isEqualTo("mcp");
    assertThat(client.call("describe-schema").meta().path("runtime").asText()).isEqualTo("foxx");
  }

  @Test
  void underComposeAChangeCanBeUndoneByTheNextContainer() throws IOException {
    List<String> lines = new ArrayList<>(COMPOSE_SECRETS);
    lines.add("MCP_PROFILE=developer");
    JsonNode services = Json.parse(composeConfig(lines).ok()).path("services");
    node.complete(service(services.path("provision")));
    ArangoHttp app = root.database("app");
    app.post("/_api/collection", Map.of("name", "things")).ok();
    app.query("INSERT {_key: 'a', n: 1} INTO things");
    Node.Container sidecar = service(services.path("mcp"));

    JsonNode change =
        at(node.serve(sidecar))
            .client()
            .call(
                "update-document",
                "collection_name",
                "things",
                "document_data",
                Map.of("_key", "a", "n", 2))
            .meta();
    at(node.serve(sidecar))
        .client()
        .call("undo-change", "change_id", change.path("change_id"))
        .data();

    assertThat(app.query("FOR t IN things RETURN t.n").toString()).isEqualTo("[1]");
    // A volume's name stands in for its folder.
    assertThat(sandbox.directory().resolve("state/state.db")).exists();
    assertThat(sandbox.processLog()).doesNotContain("restricted method");
  }

  @Test
  void composeWithRulesTemplatesAndTheConsole() throws IOException {
    Path rules =
        Files.writeString(
            sandbox.directory().resolve("rules.yaml"), "allow: [read, insert, schema]");
    Path templates = Files.createDirectory(sandbox.directory().resolve("templates"));
    Files.writeString(
        templates.resolve("own.json"),
        """
        {"category": "own", "templates": {"answer": {"description": "Answer.", "query": "RETURN 42", "expose": true}}}
        """);
    List<String> lines = new ArrayList<>(COMPOSE_SECRETS);
    lines.addAll(
        List.of(
            "MCP_PROFILE=developer",
            "MCP_TOOLSETS=template",
            "MCP_POLICY_FILE=" + rules,
            "MCP_TEMPLATES_DIR=" + templates,
            "MCP_HTTP_PORT=9000",
            "MCP_CONFIRMATION_MODE=console",
            "MCP_CONSOLE_SECRET=" + CONSOLE));
    JsonNode services = Json.parse(composeConfig(lines).ok()).path("services");

    node.complete(service(services.path("provision")));
    McpClient client = at(node.serve(service(services.path("mcp")))).client();

    assertThat(client.call("own-answer").data().path("results").toString()).isEqualTo("[42]");
    client.call("create-collection", "collection_name", "things").data();
    client.call("execute-aql-query", "aql_query", "REMOVE 'a' IN things").error("access_denied");
    assertThat(client.call("execute-aql-query", "aql_query", "INSERT {} INTO things").text())
        .contains("http://127.0.0.1:9000/console");
  }

  private CommandResult composeConfig(List<String> variables) throws IOException {
    Path file = Files.write(sandbox.directory().resolve("compose.env"), variables);
    return Programs.run(List.of("docker-compose", "--env-file=" + file, "config", "--format=json"));
  }

  private static Node.Container service(JsonNode service) {
    Map<String, String> variables = new HashMap<>();
    service
        .path("environment")
        .propertyStream()
        .filter(variable -> variable.getValue().isTextual())
        .forEach(variable -> variables.put(variable.getKey(), variable.getValue().asText()));
    for (JsonNode mount : service.path("volumes")) {
      variables.replaceAll(
          (_, value) ->
              value.equals(mount.path("target").asText()) ? mount.path("source").asText() : value);
    }
    return new Node.Container(variables, Json.strings(service.path("command")));
  }
}
