package io.arangomcp.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.stream.Stream;

/** The access rules file of one test. In its text, DB stands for the test's database. */
public record RulesFixture(Sandbox sandbox) {
  public static final String HIDE_PAYROLL = "hidden_collections: [payroll]";

  /** What only a hidden document holds. */
  public static final String SECRET = "s3cr3t-salary";

  /** Starts a sidecar on stdio under these rules. */
  public McpClient start(String profile, String rules, String... settings) {
    write(rules);
    return sandbox.start(
        profile,
        Stream.concat(Stream.of("MCP_POLICY_FILE", "rules.yaml"), Stream.of(settings))
            .toArray(String[]::new));
  }

  /** Edits the file, and lets the latest sidecar find it settled. */
  public void change(String rules) {
    write(rules);
    sandbox.sidecar().keepUp();
    sandbox.sidecar().keepUp();
  }

  private void write(String rules) {
    try {
      Files.writeString(
          sandbox.directory().resolve("rules.yaml"), rules.replace("DB", sandbox.name()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Collections people, knows and payroll; graphs and views "open" and "closed", the closed ones
   * over payroll. An edge in knows leads from ann to bob, and one from bob into payroll.
   */
  public void createData() {
    sandbox.collection("people", "{_key: 'ann', name: 'Ann'}", "{_key: 'bob', name: 'Bob'}");
    sandbox.collection("payroll", "{_key: 'ann', name: '" + SECRET + "'}");
    sandbox.edgeCollection(
        "knows",
        "{_key: 'ab', _from: 'people/ann', _to: 'people/bob'}",
        "{_key: 'bp', _from: 'people/bob', _to: 'payroll/ann'}");
    sandbox.edgeCollection("paid", "{_key: 'ap', _from: 'people/ann', _to: 'payroll/ann'}");
    define(
        "gharial",
        "{name: 'open', edgeDefinitions: [{collection: 'knows', from: ['people'], to: ['people']}]}");
    define(
        "gharial",
        "{name: 'closed', edgeDefinitions: [{collection: 'paid', from: ['people'], to: ['payroll']}]}");
    define(
        "view",
        "{name: 'open_view', type: 'arangosearch', links: {people: {includeAllFields: true}}}");
    define(
        "view",
        "{name: 'closed_view', type: 'arangosearch', links: {payroll: {includeAllFields: true}}}");
  }

  private void define(String route, String definition) {
    sandbox.db().post("/_api/" + route, TestJson.json(definition)).ok();
  }
}
