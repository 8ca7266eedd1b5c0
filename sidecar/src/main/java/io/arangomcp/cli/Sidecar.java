package io.arangomcp.cli;

import io.arangomcp.access.Database;
import io.arangomcp.access.Databases;
import io.arangomcp.access.aql.PagedResults;
import io.arangomcp.access.channel.Channel;
import io.arangomcp.access.journal.UndoLog;
import io.arangomcp.access.rules.AccessRules;
import io.arangomcp.access.transaction.OpenTransactions;
import io.arangomcp.access.write.WriteTerms;
import io.arangomcp.arango.ArangoClient;
import io.arangomcp.arango.ArangoDeployment;
import io.arangomcp.arango.FirstConnection;
import io.arangomcp.arango.Reply;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.Login;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.StateSettings;
import io.arangomcp.console.Installation;
import io.arangomcp.embedding.Embedder;
import io.arangomcp.gate.Admission;
import io.arangomcp.gate.CallRecorder;
import io.arangomcp.gate.Gate;
import io.arangomcp.gate.Offering;
import io.arangomcp.gate.Replies;
import io.arangomcp.gate.SafeWrites;
import io.arangomcp.gate.approval.Confirmations;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.policy.Profile;
import io.arangomcp.gate.tool.Exposure;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.identity.Authenticator;
import io.arangomcp.identity.Caller;
import io.arangomcp.operations.Operations;
import io.arangomcp.operations.foxx.OwnService;
import io.arangomcp.operations.named.NamedTransactions;
import io.arangomcp.state.ArangoStateStore;
import io.arangomcp.state.MemoryStateStore;
import io.arangomcp.state.StateStore;
import io.arangomcp.telemetry.AuditLog;
import io.arangomcp.telemetry.Telemetry;
import io.arangomcp.tools.api.OperationTools;
import io.arangomcp.tools.manual.Instructions;
import io.arangomcp.tools.template.Templates;
import io.arangomcp.tools.transaction.UndoTools;
import io.arangomcp.transport.Dispatcher;
import io.arangomcp.transport.http.Probes;
import io.arangomcp.transport.http.TransactionEndpoint;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The objects behind every transport and command, wired by hand. Making one contacts nothing. */
public final class Sidecar implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Sidecar.class.getName());
  private static final Duration UPKEEP_EVERY = Duration.ofSeconds(2);
  private static final Duration STATUS_TIME = Duration.ofSeconds(5);
  private static final Duration PROBE_TIME = Duration.ofSeconds(3);

  final Settings settings;
  final Environment environment;
  final Login login;
  final Telemetry telemetry;
  final Admission admission;
  final ArangoDeployment deployment;
  final StateStore store;
  final AccessRules rules;
  final Databases databases;
  final OpenTransactions transactions;
  final PagedResults pages;
  final UndoLog undoLog;
  final Embedder embedder;
  final Operations operations;
  final NamedTransactions namedTransactions;
  final Templates templates;
  final Exposure exposure;

  private final AuditLog audit;
  private final ConsoleWiring console;
  final Gate gate;

  private final ScheduledExecutorService upkeep =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().name("upkeep").factory());
  private volatile @Nullable FirstConnection firstConnection;
  private volatile boolean stopping;

  /**
   * @throws SettingsException if the settings do not go together
   */
  public Sidecar(Settings settings, Environment environment) {
    this.settings = settings;
    this.environment = environment;
    Clock clock = environment.clock();
    telemetry = Telemetry.of(settings);
    admission = new Admission(settings);
    deployment = new ArangoDeployment(settings, telemetry);
    login = ConnectionSettings.login(settings);
    store = stateStore(clock);
    rules =
        new AccessRules(settings, Arrays.stream(Profile.values()).map(Texts::lowerCase).toList());
    databases = new Databases(new Channel.Source(settings, rules, this::client));
    transactions = new OpenTransactions(store, rules, settings, clock);
    pages = new PagedResults(store, settings, clock);
    namedTransactions = NamedTransactions.load(settings, environment.directory());
    templates = new Templates(settings);
    operations = new Operations(environment.workers(), settings);
    undoLog = new UndoLog(store, settings, clock);
    embedder = new Embedder(settings, telemetry, clock);
    exposure = new Exposure(Toolbox.tools(this), settings, rules, OperationTools::isRawOperation);
    List<String> toolNames = exposure.all().stream().map(Tool::name).toList();
    namedTransactions.requireKnownTools(toolNames);
    templates.requireKnownTools(toolNames);
    audit = new AuditLog(settings, environment.directory(), environment.err());
    console = new ConsoleWiring(settings, environment, store, telemetry, login, this::installation);
    gate =
        new Gate(
            new Gate.Collaborators(
                exposure,
                databases,
                transactions,
                new Confirmations(settings, store, clock, console.approver()),
                new SafeWrites(undoLog, UndoTools::offerTo, settings),
                new Replies(pages, settings)),
            admission,
            new CallRecorder(telemetry, audit));
  }

  private StateStore stateStore(Clock clock) {
    if (settings.find(StateSettings.DATABASE).isEmpty()) {
      return new MemoryStateStore(clock);
    }
    Login stateLogin = StateSettings.login(settings).orElse(login);
    return new ArangoStateStore(() -> deployment.as(stateLogin), settings, clock);
  }

  public Gate gate() {
    return gate;
  }

  /** A database as an operator's command uses it, with the sidecar's own login. */
  public Database open(String database, Duration time) {
    return databases.open(localCaller(), database, Deadline.in(time), WriteTerms.unwatched());
  }

  /** The caller on stdio and on the command line. */
  public Caller localCaller() {
    return Caller.local(login);
  }

  /**
   * What a server answers MCP with.
   *
   * @throws SettingsException if its calls could not be approved as the settings ask
   */
  Dispatcher dispatcher() {
    console.requireSound();
    Offering offering =
        new Offering(
            gate,
            Toolbox.resources(this),
            Toolbox.prompts(),
            Instructions.of(exposure, databases.defaultName()));
    return new Dispatcher(offering, settings, telemetry);
  }

  HttpWiring listen(Dispatcher dispatcher) {
    Authenticator authenticator =
        Authentication.of(settings, deployment, login, environment.clock());
    return new HttpWiring(
        settings,
        authenticator,
        dispatcher,
        console,
        telemetry,
        admission::load,
        List.of(
            new TransactionEndpoint(dispatcher, gate, authenticator, namedTransactions::has),
            new Probes(this::readyVersion)));
  }

  private Installation installation(Caller viewer) {
    Supplier<String> foxxStatus =
        () ->
            new OwnService(namedTransactions.bundle())
                .status(
                    databases.open(
                        viewer,
                        databases.defaultName(),
                        Deadline.in(STATUS_TIME),
                        WriteTerms.unwatched()),
                    operations);
    return new Installation(
        settings,
        environment.clock(),
        gate,
        undoLog,
        rules,
        audit,
        viewer,
        this::readyVersion,
        foxxStatus,
        address -> ClientExamples.of(settings, environment, address));
  }

  /** Starts what a server does in the background. */
  void start() {
    FirstConnection connection = new FirstConnection(() -> deployment.as(login), settings);
    firstConnection = connection;
    connection.start();
    var _ =
        upkeep.scheduleWithFixedDelay(
            this::keepUp, UPKEEP_EVERY.toMillis(), UPKEEP_EVERY.toMillis(), TimeUnit.MILLISECONDS);
  }

  private ArangoClient client(Caller caller, Deadline deadline) {
    FirstConnection connection = firstConnection;
    if (connection != null) {
      connection.await(deadline);
    }
    return deployment.as(caller.login());
  }

  /** One round of the work that no call asks for. */
  public void keepUp() {
    for (Runnable chore :
        List.<Runnable>of(
            rules::reload,
            transactions::keepAlive,
            pages::closeExpired,
            undoLog::trim,
            console::sweep,
            store::sweep)) {
      try {
        chore.run();
      } catch (RuntimeException e) {
        LOG.log(
            e instanceof Failure ? Level.FINE : Level.WARNING,
            "Upkeep failed, and will be tried again.",
            e);
      }
    }
  }

  /** ArangoDB's version, if calls can be served. The write that creates the database is one. */
  Optional<String> readyVersion() {
    return versionIfAnswering(exposure.profile().allows(Effect.WRITE));
  }

  /** ArangoDB's version, if the default database answers and the sidecar is not stopping. */
  Optional<String> versionIfAnswering(boolean mayBeMissing) {
    if (stopping) {
      return Optional.empty();
    }
    try {
      Deadline deadline = Deadline.in(PROBE_TIME);
      ArangoClient client = deployment.as(login);
      Reply found =
          client.send(
              databases.defaultName(), Request.get("_api", "database", "current"), deadline);
      boolean toBeCreated = mayBeMissing && found.lacksDatabase();
      if (!toBeCreated) {
        found.orThrow();
      }
      String database = toBeCreated ? "_system" : databases.defaultName();
      return Optional.of(
          client.json(database, Request.get("_api", "version"), deadline).path("version").asText());
    } catch (Failure e) {
      return Optional.empty();
    }
  }

  /** Turns readiness off. */
  void beginStopping() {
    stopping = true;
  }

  @Override
  public void close() {
    upkeep.shutdownNow();
    console.close();
    Optional.ofNullable(firstConnection).ifPresent(FirstConnection::close);
    // Behind HTTP, another replica can take over what callers hold open.
    if (!store.isShared()
        || settings.get(ServerSettings.TRANSPORT) == ServerSettings.Transport.STDIO) {
      transactions.abortAll("the server stopped");
      pages.closeAll();
    }
    embedder.close();
    deployment.close();
    telemetry.close();
  }
}
