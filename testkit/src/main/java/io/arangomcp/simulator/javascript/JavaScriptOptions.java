package io.arangomcp.simulator.javascript;

/**
 * The start-up options that switch parts of ArangoDB's JavaScript off. A real server must restart
 * to change one; here a test may do it at any time, for instance after installing a service.
 */
public final class JavaScriptOptions {
  private volatile boolean foxx;
  private volatile boolean foxxApi = true;
  private volatile boolean transactions = true;

  public JavaScriptOptions(boolean foxx) {
    this.foxx = foxx;
  }

  /** As {@code --foxx.enable}: off, both services and their management answer 403. */
  public void foxx(boolean enabled) {
    foxx = enabled;
  }

  /** As {@code --foxx.api}: off, management answers 403 and installed services still run. */
  public void foxxApi(boolean enabled) {
    foxxApi = enabled;
  }

  /** As {@code --javascript.transactions}, which applies inside Foxx services too. */
  public void transactions(boolean enabled) {
    transactions = enabled;
  }

  public boolean allowsServices() {
    return foxx;
  }

  public boolean allowsManagement() {
    return foxx && foxxApi;
  }

  boolean allowsTransactions() {
    return transactions;
  }
}
