package io.arangomcp.simulator;

import io.arangomcp.simulator.api.AnalyzerApi;
import io.arangomcp.simulator.api.BackupApi;
import io.arangomcp.simulator.api.CollectionApi;
import io.arangomcp.simulator.api.DatabaseApi;
import io.arangomcp.simulator.api.DocumentApi;
import io.arangomcp.simulator.api.EdgeApi;
import io.arangomcp.simulator.api.GraphApi;
import io.arangomcp.simulator.api.GraphElementApi;
import io.arangomcp.simulator.api.ImportApi;
import io.arangomcp.simulator.api.IndexApi;
import io.arangomcp.simulator.api.JobApi;
import io.arangomcp.simulator.api.LoginApi;
import io.arangomcp.simulator.api.MonitoringApi;
import io.arangomcp.simulator.api.QueryApi;
import io.arangomcp.simulator.api.RemovedInVersion4;
import io.arangomcp.simulator.api.ServerApi;
import io.arangomcp.simulator.api.TransactionApi;
import io.arangomcp.simulator.api.UserApi;
import io.arangomcp.simulator.api.UserFunctionApi;
import io.arangomcp.simulator.api.ViewApi;
import io.arangomcp.simulator.auth.Logins;
import io.arangomcp.simulator.cluster.ClusterApi;
import io.arangomcp.simulator.cluster.RebalanceApi;
import io.arangomcp.simulator.cluster.ShardApi;
import io.arangomcp.simulator.cluster.Shards;
import io.arangomcp.simulator.foxx.Foxx;
import io.arangomcp.simulator.http.Jobs;
import io.arangomcp.simulator.http.Router;
import io.arangomcp.simulator.javascript.JavaScriptOptions;
import io.arangomcp.simulator.javascript.Scripts;
import io.arangomcp.simulator.query.Cursors;
import io.arangomcp.simulator.query.Queries;
import io.arangomcp.simulator.store.DocumentExpiry;
import io.arangomcp.simulator.store.Store;
import io.arangomcp.simulator.store.StreamTransactions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The parts of one simulated server, and the routes that expose them. */
public final class Server {
  private final Store store;
  private final Logins logins;
  private final StreamTransactions transactions;
  private final Queries queries;
  private final Cursors cursors;
  private final Jobs jobs;
  private final DocumentExpiry documentExpiry;
  private final MonitoringApi monitoring;
  private final Scripts scripts;
  private final Router router = new Router();

  Server(Deployment deployment, String rootPassword, @Nullable Path openApi) {
    SimulatedClock clock = new SimulatedClock();
    store = new Store(deployment, clock, rootPassword);
    logins = new Logins(store.users(), clock);
    transactions = new StreamTransactions(clock);
    queries = new Queries();
    cursors = new Cursors(clock, queries);
    jobs = new Jobs(store);
    documentExpiry = new DocumentExpiry(store);
    monitoring = new MonitoringApi(store, queries, cursors);
    scripts = new Scripts(router, new JavaScriptOptions(deployment.foxx()));

    if (deployment.isVersion4()) {
      RemovedInVersion4.register(router);
    } else {
      router.add("POST /_api/transaction", scripts::transaction);
      new Foxx(scripts).register(router);
    }
    new ServerApi(store, openApi).register(router);
    new LoginApi(store.users(), logins).register(router);
    new UserApi(store).register(router);
    new DatabaseApi(store).register(router);
    new CollectionApi(deployment, transactions).register(router);
    new DocumentApi(transactions).register(router);
    new QueryApi(queries, cursors, transactions).register(router);
    new TransactionApi(transactions).register(router);
    new GraphElementApi(transactions).register(router);
    new JobApi(jobs).register(router);
    IndexApi.register(router);
    GraphApi.register(router);
    ViewApi.register(router);
    AnalyzerApi.register(router);
    ImportApi.register(router);
    EdgeApi.register(router);
    UserFunctionApi.register(router);
    monitoring.register(router);
    new BackupApi(store, this::restart).register(router);
    Shards shards = new Shards(store);
    new ClusterApi(clock).register(router);
    new ShardApi(shards).register(router);
    new RebalanceApi(shards).register(router);
  }

  public Store store() {
    return store;
  }

  public Logins logins() {
    return logins;
  }

  public Router router() {
    return router;
  }

  public Jobs jobs() {
    return jobs;
  }

  public MonitoringApi monitoring() {
    return monitoring;
  }

  Scripts scripts() {
    return scripts;
  }

  StreamTransactions transactions() {
    return transactions;
  }

  Queries queries() {
    return queries;
  }

  Cursors cursors() {
    return cursors;
  }

  /** Ends whatever has outlived its time. */
  void expire() {
    cursors.expire();
    transactions.expire();
    documentExpiry.run();
  }

  /** Loses all that a server holds only in memory. */
  void restart() {
    jobs.clear();
    scripts.clear();
    queries.killAll();
    cursors.clear();
    transactions.clear();
  }
}
