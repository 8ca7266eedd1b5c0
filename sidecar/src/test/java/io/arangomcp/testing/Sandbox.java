package io.arangomcp.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.cli.Environment;
import io.arangomcp.cli.Main;
import io.arangomcp.cli.Serving;
import io.arangomcp.cli.Sidecar;
import io.arangomcp.common.Json;
import io.arangomcp.operations.worker.WorkerPool;
import io.arangomcp.simulator.Simulator;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.Backend;
import io.arangomcp.testkit.SampleData;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A fresh database and working folder for each test, and the sidecars that it starts on them.
 *
 * <p>After each test the sidecars are stopped. On the simulator the test then fails if a cursor,
 * query or transaction is left, or if a sidecar sent a request that ArangoDB's OpenAPI description
 * does not allow. Settings are given as alternating names and values; a null value unsets one.
 */
public final class Sandbox implements BeforeEachCallback, AfterEachCallback {
  /** A worker takes seconds to start, so the sidecars in this JVM share theirs. */
  public static final WorkerPool WORKERS = new WorkerPool();

  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final TestClock clock = new TestClock();
  private final RequestAudit audit = new RequestAudit();
  private final Backend backend = Backend.shared();
  private final String name =
      "test_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
  private final Map<String, String> defaults = new HashMap<>();
  private Path directory;
  private Path stateFolder;
  private Serving latest;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    directory = Files.createTempDirectory("arangodb-mcp-test");
    stateFolder = Files.createTempDirectory("arangodb-mcp-state");
    backend.http().post("/_api/database", Map.of("name", name)).ok();
    backend.simulator().ifPresent(audit::watch);
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    backend.simulator().ifPresent(simulator -> simulator.faults().clear());
    try {
      while (!started.isEmpty()) {
        started.pop().close();
      }
      backend.simulator().ifPresent(Sandbox::requireIdle);
      audit.requireNoProblems();
    } finally {
      audit.stop();
      backend.http().delete("/_api/database/" + name);
      for (Path folder : List.of(directory, stateFolder)) {
        try (Stream<Path> files = Files.walk(folder)) {
          files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        }
      }
    }
  }

  private static void requireIdle(Simulator simulator) {
    try {
      awaitIdle(simulator);
    } catch (AssertionError leak) {
      // Later tests should not fail for this one's leak.
      simulator.faults().restart();
      throw leak;
    }
  }

  public static void awaitIdle(Simulator simulator) {
    Await.until(
        "no cursor, query or transaction is left",
        Duration.ofSeconds(20),
        () ->
            simulator.openCursors() + simulator.runningQueries() + simulator.openTransactions()
                == 0);
  }

  public Backend backend() {
    return backend;
  }

  /** For faults. On any other backend the test is skipped. */
  public Simulator simulator() {
    assumeTrue(backend.simulator().isPresent(), "needs the simulator");
    return backend.simulator().orElseThrow();
  }

  /** The database's name. It is every sidecar's default database. */
  public String name() {
    return name;
  }

  /** The database, as root and not through the product. */
  public ArangoHttp db() {
    return backend.http().database(name);
  }

  /** The sidecars' working folder. */
  public Path directory() {
    return directory;
  }

  /** Where the sidecars keep their journal. */
  public Path stateFolder() {
    return stateFolder;
  }

  /** The audit events of the sidecars in this JVM, unless they go to a file. */
  public List<JsonNode> auditEvents() {
    return stderr
        .toString(UTF_8)
        .lines()
        .filter(line -> line.contains("catalog_action"))
        .map(line -> Json.parse(line.substring(line.indexOf('{'))))
        .toList();
  }

  /** The clock of the sidecars in this JVM. */
  public TestClock clock() {
    return clock;
  }

  /** The inside of the sidecar that was started last. */
  public Sidecar sidecar() {
    return latest.sidecar();
  }

  /** Stops the HTTP sidecar that was started last, as a restart would. */
  public void stopLatest() {
    latest.close();
  }

  /**
   * Excuses the departures from the OpenAPI description whose text contains this fragment, for a
   * test that has the sidecar pass bad input on.
   */
  public void expectUndescribed(String fragment) {
    audit.expect(fragment);
  }

  /**
   * Closes it after the test, before anything started earlier. A simulator has its requests checked
   * like the backend's.
   */
  public <T extends AutoCloseable> T closing(T resource) {
    if (resource instanceof Simulator simulator) {
      audit.watch(simulator);
    }
    started.push(resource);
    return resource;
  }

  /** Creates a collection holding documents written as for {@link TestJson#json}. */
  public void collection(String collection, String... documents) {
    create(collection, 2, documents);
  }

  public void edgeCollection(String collection, String... edges) {
    create(collection, 3, edges);
  }

  private void create(String collection, int type, String... documents) {
    db().post("/_api/collection", Map.of("name", collection, "type", type)).ok();
    if (documents.length > 0) {
      JsonNode outcomes =
          db().post(
                  "/_api/document/" + ArangoHttp.encode(collection),
                  Json.array(Stream.of(documents).map(TestJson::json).toList()))
              .ok();
      assertThat(outcomes.findValues("errorMessage")).isEmpty();
    }
  }

  /** What is stored, by key, without {@code _id} and {@code _rev}. */
  public JsonNode stored(String collection) {
    return db().query(
            "FOR d IN @@c SORT d._key RETURN UNSET(d, '_id', '_rev')", Map.of("@c", collection));
  }

  public void loadSample() {
    SampleData.load(URI.create(backend.url()), "root", backend.rootPassword(), name);
  }

  /**
   * Creates a database user with this grant on the database. Its password is its name, which is
   * returned.
   */
  public String user(String prefix, String grant) {
    String user = prefix + "_" + name;
    backend.http().post("/_api/user", Map.of("user", user, "passwd", user)).ok();
    backend.http().put("/_api/user/" + user + "/database/" + name, Map.of("grant", grant)).ok();
    started.addLast(() -> backend.http().delete("/_api/user/" + user));
    return user;
  }

  /** For every sidecar of this test that is not given another value. */
  public void setDefault(String variable, String value) {
    defaults.put(variable, value);
  }

  /**
   * The variables of a sidecar on this database, with a confirmation secret and no rate limit to
   * speak of.
   */
  public Map<String, String> variables(String... settings) {
    Map<String, String> variables =
        new HashMap<>(
            Map.of(
                "ARANGO_HOSTS",
                backend.url(),
                "ARANGO_ROOT_USERNAME",
                "root",
                "ARANGO_ROOT_PASSWORD",
                backend.rootPassword(),
                "ARANGO_DEFAULT_DB_NAME",
                name,
                "MCP_CONFIRMATION_SECRET",
                McpClient.SECRET,
                "MCP_ACTOR_RATE_LIMIT_PER_MINUTE",
                "1000000",
                "MCP_ACTOR_RATE_LIMIT_BURST",
                "100000",
                "BROWSER",
                "none",
                "CONNECT_MAX_RETRIES",
                "0"));
    variables.put("MCP_STATE_DIR", stateFolder.toString());
    variables.putAll(defaults);
    for (int i = 0; i < settings.length; i += 2) {
      variables.put(settings[i], settings[i + 1]);
    }
    variables.values().removeIf(Objects::isNull);
    if (variables.keySet().stream().anyMatch(variable -> variable.startsWith("OPENAI_"))) {
      assertThat(variables.get("OPENAI_BASE_URL"))
          .as("tests embed on loopback only")
          .startsWith("http://127.0.0.1:");
    }
    return variables;
  }

  /** Starts a sidecar in this JVM, on stdio. */
  public StdioClient start(String profile, String... settings) {
    try {
      Pipe input = Pipe.open();
      Pipe output = Pipe.open();
      PrintStream out =
          new PrintStream(
              new BufferedOutputStream(Channels.newOutputStream(output.sink())), false, UTF_8);
      Serving serving =
          serve(
              variables(prefixed(settings, "MCP_PROFILE", profile)),
              Channels.newInputStream(input.source()),
              out);
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try (out;
                    serving) {
                  serving.awaitEnd();
                }
              });
      return closing(
          new StdioClient(
              Channels.newOutputStream(input.sink()),
              Channels.newInputStream(output.source()),
              clock));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a sidecar in this JVM, on Streamable HTTP with the static token. */
  public HttpSidecar startHttp(String profile, String... settings) {
    Map<String, String> variables =
        variables(
            prefixed(
                settings,
                "MCP_PROFILE",
                profile,
                "MCP_TRANSPORT",
                "streamable-http",
                "MCP_HOST",
                "127.0.0.1",
                "MCP_PORT",
                "0",
                "MCP_AUTH_TOKEN",
                HttpSidecar.TOKEN));
    return new HttpSidecar(
        closing(serve(variables, InputStream.nullInputStream(), System.err)).port(), clock);
  }

  private Serving serve(Map<String, String> variables, InputStream in, PrintStream out) {
    Environment environment =
        new Environment(
            variables, directory, in, out, new PrintStream(stderr, true, UTF_8), clock, WORKERS);
    latest = new Serving(environment.settings(Map.of()), environment);
    return latest;
  }

  private static String[] prefixed(String[] settings, String... first) {
    return Stream.concat(Stream.of(first), Stream.of(settings)).toArray(String[]::new);
  }

  /** Variables that name no state folder must not lead to the developer's own journal. */
  private Map<String, String> awayFromHome(Map<String, String> variables) {
    Map<String, String> away = new HashMap<>(variables);
    away.putIfAbsent("XDG_STATE_HOME", stateFolder.toString());
    return away;
  }

  /** Runs a command that ends by itself, in this JVM. */
  public CommandResult run(Map<String, String> variables, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            new Environment(
                awayFromHome(variables),
                directory,
                InputStream.nullInputStream(),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                clock,
                WORKERS),
            arguments);
    return new CommandResult(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /**
   * Starts the program in a JVM of its own, with only these variables. Its stderr goes to {@link
   * #processLog()}.
   */
  public Process startProcess(
      Map<String, String> variables, List<String> jvmFlags, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow"));
    command.addAll(jvmFlags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectError(Redirect.appendTo(directory.resolve("stderr.log").toFile()));
    builder.environment().clear();
    builder.environment().putAll(awayFromHome(variables));
    try {
      Process process = builder.start();
      closing(() -> process.destroyForcibly().waitFor());
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public StdioClient clientOf(Process process) {
    return closing(
        new StdioClient(process.getOutputStream(), process.getInputStream(), Clock.systemUTC()));
  }

  public String processLog() {
    try {
      return Files.readString(directory.resolve("stderr.log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
