package io.arangomcp.cli;

import static io.arangomcp.testing.TestJson.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.arangomcp.operations.foxx.ServiceZip;
import io.arangomcp.testing.CommandResult;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FoxxCommandTest {
  private static final String GREETS =
      """
      const router = require('@arangodb/foxx/router')();
      router.get('/hello', (req, res) => res.json({ version: module.context.manifest.version, ...module.context.configuration }));
      module.context.use(router);
      """;

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private CommandResult foxx(String line) {
    return sandbox.run(sandbox.variables(), ("foxx " + line).split(" ", -1));
  }

  private String refused(String line) {
    CommandResult result = foxx(line);
    assertThat(result.status()).as(result.out()).isNotZero();
    return result.err();
  }

  private void write(String file, String text) throws IOException {
    Path path = sandbox.directory().resolve(file);
    Files.createDirectories(path.getParent());
    Files.writeString(path, text);
  }

  private void shop(String name, String version, String main, String setup) throws IOException {
    write(
        "shop/manifest.json",
        json("""
            {name: '%s', version: '%s', main: 'index.js', scripts: {setup: 'setup.js', teardown: 'teardown.js'},
             configuration: {key: {type: 'password'}, size: {type: 'integer', default: 1}}}"""
                .formatted(name, version))
            .toString());
    write("shop/index.js", main);
    write(
        "shop/setup.js",
        "const { db } = require('@arangodb'); db._collection('carts') || db._create('carts');"
            + setup);
    write("shop/teardown.js", "require('@arangodb').db._drop('carts');");
  }

  private void installShop() throws IOException {
    assumeTrue(sandbox.backend().hasFoxx());
    shop("shop", "1.0.0", GREETS, "");
    write("secrets.json", "\uFEFF{\"key\": \"s3crét\"}\r\n");
    assertThat(foxx("install shop --mount /shop --config-file secrets.json --config size=5").ok())
        .contains("installed shop 1.0.0 at /shop");
  }

  private void assertShopIsAsInstalled() {
    assertThat(sandbox.db().get("/shop/hello").ok())
        .isEqualTo(json("{version: '1.0.0', key: 's3crét', size: 5}"));
    assertThat(sandbox.stored("carts")).isEmpty();
  }

  @Test
  void ourServiceInstallsOnceAndStatusSaysWhereScriptsRun() {
    assumeTrue(sandbox.backend().hasFoxx());

    assertThat(foxx("status").ok()).contains("worker", "not installed");
    assertThat(foxx("install").ok()).startsWith(sandbox.name() + ": installed arangodb-mcp");
    assertThat(foxx("install").ok()).contains("is up to date");
    assertThat(foxx("status").ok()).contains("scripts run in Foxx").doesNotContain("worker");
    assertThat(foxx("uninstall").ok()).contains("removed arangodb-mcp");
    assertThat(foxx("uninstall").ok()).contains("nothing is mounted");
  }

  @Test
  void anOlderBundleOfOursIsNamedByStatusAndUpgraded() throws IOException {
    assumeTrue(sandbox.backend().hasFoxx());
    foxx("bundle -o ours.zip").ok();
    try (ZipFile zip = new ZipFile(sandbox.directory().resolve("ours.zip").toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        String text = new String(zip.getInputStream(entry).readAllBytes(), UTF_8);
        write(
            "older/" + entry.getName(),
            entry.getName().endsWith("describe-schema.js") ? text + "// older" : text);
      }
    }
    foxx("install older --mount /mcp").ok();

    assertThat(foxx("status").ok())
        .contains("worker", "operations/describe-schema is missing or of another version");
    assertThat(foxx("install").ok()).contains("upgraded");
    assertThat(foxx("status").ok()).doesNotContain("worker");
  }

  @Test
  void statusNamesAServerThatForbidsTransactions() {
    assumeTrue(sandbox.backend().hasFoxx());
    foxx("install").ok();
    sandbox.simulator().javascript().transactions(false);
    sandbox.closing(() -> sandbox.simulator().javascript().transactions(true));

    assertThat(foxx("status").ok()).contains("--javascript.transactions=false");
  }

  @Test
  @Tag("no-foxx")
  void withoutFoxxItSaysSo() {
    assumeFalse(sandbox.backend().hasFoxx());

    assertThat(refused("install")).contains("Foxx", "Nothing was changed");
    assertThat(foxx("install --if-supported").ok()).contains("not installed");
    assertThat(foxx("status").ok()).contains("worker, because");
    assertThat(
            sandbox
                .start("developer")
                .call("list-foxx-services")
                .data()
                .path("available")
                .asBoolean())
        .isFalse();
  }

  @Test
  void oneDatabaseFailingLeavesTheOthersTheirTurn() {
    assumeTrue(sandbox.backend().hasFoxx());
    String user = sandbox.user("deployer", "rw");
    String other = "read_" + sandbox.name();
    sandbox.backend().http().post("/_api/database", Map.of("name", other)).ok();
    sandbox.closing(() -> sandbox.backend().http().delete("/_api/database/" + other));
    sandbox
        .backend()
        .http()
        .put("/_api/user/" + user + "/database/" + other, Map.of("grant", "ro"))
        .ok();

    CommandResult result =
        sandbox.run(
            sandbox.variables("ARANGO_ROOT_USERNAME", user, "ARANGO_ROOT_PASSWORD", user),
            "foxx",
            "install",
            "--all-databases");

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(other + ": ");
    assertThat(result.out()).contains(sandbox.name() + ": installed");
  }

  @Test
  void anOperatorsServiceIsUpgradedInPlaceAndKeepsItsConfigurationAndData() throws IOException {
    installShop();
    assertShopIsAsInstalled();
    assertThat(foxx("install shop --mount /shop/ --config size=5 --probe /hello").ok())
        .contains("is up to date");

    shop("shop", "1.1.0", GREETS, "");
    assertThat(foxx("status shop --mount /shop").ok()).contains("shop 1.0.0 with other files");
    foxx("bundle shop -o shop.zip").ok();
    assertThat(foxx("install shop.zip --mount /shop --config size=6").ok())
        .contains("upgraded shop 1.0.0 to shop 1.1.0");

    assertThat(sandbox.db().get("/shop/hello").ok())
        .isEqualTo(json("{version: '1.1.0', key: 's3crét', size: 6}"));
    assertThat(foxx("status shop --mount /shop").ok()).contains("up to date");
    foxx("uninstall shop --mount /shop").ok();
    assertThat(sandbox.db().get("/shop/hello").status()).isEqualTo(404);
    assertThat(sandbox.stored("carts")).isEmpty();
  }

  @Test
  void anUpgradeThatDoesNotWorkIsTakenBack() throws IOException {
    installShop();

    shop("shop", "2.0.0", "throw new Error('broken');", "");
    assertThat(refused("install shop --mount /shop --config size=9"))
        .contains("HTTP 503", "shop 1.0.0, is back.");
    assertShopIsAsInstalled();

    shop("shop", "2.0.0", GREETS, "throw new Error('cannot migrate');");
    assertThat(refused("install shop --mount /shop")).contains("is back.");
    assertShopIsAsInstalled();

    shop("shop", "2.0.0", GREETS, "");
    assertThat(refused("install shop --mount /shop --probe /health"))
        .contains("GET /health answers HTTP 404", "is back.");
    assertThat(refused("install shop --mount /shop --config size=large"))
        .contains("size does not fit")
        .doesNotContain("large");
    assertShopIsAsInstalled();
  }

  @Test
  void aFirstInstallThatDoesNotAnswerIsRemovedWithoutItsTeardown() throws IOException {
    assumeTrue(sandbox.backend().hasFoxx());
    sandbox.collection("carts", "{_key: 'kept'}");
    shop("shop", "1.0.0", GREETS, "");

    assertThat(refused("install shop --mount /shop")).contains("needs a value for key");
    assertThat(refused("install shop --mount /shop --config key=k --probe /health"))
        .contains("It was removed again.");
    assertThat(sandbox.start("developer").call("list-foxx-services").data().path("services"))
        .isEmpty();
    assertThat(sandbox.stored("carts")).hasSize(1);
  }

  @Test
  void aDifferentServiceIsLeftAloneAndNoSecretIsListed() throws IOException {
    installShop();
    shop("blog", "1.0.0", GREETS, "");

    for (String command : List.of("install", "uninstall")) {
      assertThat(refused(command + " shop --mount /shop"))
          .contains("a different service, shop 1.0.0");
    }
    assertShopIsAsInstalled();
    ToolReply listed = sandbox.start("developer").call("list-foxx-services");
    assertThat(listed.data().path("services"))
        .isEqualTo(json("[{mount: '/shop', name: 'shop', version: '1.0.0', development: false}]"));
    assertThat(listed.text()).doesNotContain("s3cr");
  }

  @Test
  void bundlesAreReproducibleAndNeedNoDatabase() throws IOException {
    shop("shop", "1.0.0", GREETS, "");
    for (String file :
        List.of(
            "shop/.env",
            "shop/test/a.js",
            "shop/lib/test/b.js",
            "shop/lib/x.log",
            "shop/keep.log")) {
      write(file, "");
    }
    write("shop/.foxxignore", "# local\r\n.*\r\n/test/\r\n*.log\r\n!keep.log\r\n");

    sandbox.run(Map.of(), "foxx", "bundle").ok();
    sandbox.run(Map.of(), "foxx", "bundle", "-o", "again.zip").ok();
    sandbox.run(Map.of(), "foxx", "bundle", "shop", "-o", "shop.zip").ok();

    assertThat(sandbox.directory().resolve("again.zip"))
        .hasSameBinaryContentAs(sandbox.directory().resolve("arangodb-mcp-foxx.zip"));
    assertThat(
            new ServiceZip("it", Files.readAllBytes(sandbox.directory().resolve("again.zip")))
                .name())
        .isEqualTo("arangodb-mcp");
    try (ZipFile zip = new ZipFile(sandbox.directory().resolve("shop.zip").toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName))
          .containsExactly(
              "index.js", "keep.log", "lib/test/b.js", "manifest.json", "setup.js", "teardown.js");
    }
  }

  @Test
  void noFileWithASecretReachesTheServerOrABundle() throws IOException {
    assumeTrue(sandbox.backend().hasFoxx());
    shop("shop", "1.0.0", GREETS, "");
    write("shop/.foxxignore", "!.env");
    write("shop/.env", "ARANGO_ROOT_PASSWORD=planted");
    write("shop/lib/.env.live", "ARANGO_ROOT_PASSWORD=planted too");
    write("shop/settings", "OPENAI_API_KEY_FILE=shop/key\nARANGO_CONNECTIONS_FILE=shop/c.json");
    for (ClientApp client : ClientApp.values()) {
      String named = client.file.replaceFirst("(?:~/)?(\\S+\\.json).*", "$1");
      write("shop/" + named, "{\"ARANGO_PASSWORD\": \"planted\"}");
    }
    write("shop/key", "planted");
    write("shop/c.json", "{\"profiles\": {}}");
    write("shop/values", "\uFEFF{\"key\": \"planted\"}");
    write("shop/data.json", "{\"key\": 1, \"rows\": []}");
    Files.createSymbolicLink(sandbox.directory().resolve("shop/link"), Path.of("key"));
    Path earlier = sandbox.directory().resolve("earlier.zip");
    NavigableMap<String, byte[]> all = new TreeMap<>();
    for (String name : List.of("manifest.json", ".env", "key", "values")) {
      all.put(name, Files.readAllBytes(sandbox.directory().resolve("shop/" + name)));
    }
    Files.write(earlier, ServiceZip.zip(all));

    for (String command :
        List.of(
            "install shop --mount /shop --config-file shop/values",
            "install shop --mount /shop",
            "status shop --mount /shop",
            "bundle shop -o shop.zip",
            "bundle earlier.zip -o later.zip")) {
      CommandResult result =
          sandbox.run(
              sandbox.variables(),
              ("foxx " + command + " --env-file shop/settings").split(" ", -1));
      assertThat(result.ok()).containsPattern("installed|up to date|Wrote");
      assertThat(result.err()).contains(".env is no part", "values is no part");
    }

    try (ZipFile zip = new ZipFile(sandbox.directory().resolve("shop.zip").toFile());
        ZipFile later = new ZipFile(sandbox.directory().resolve("later.zip").toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName))
          .containsExactly(
              ".foxxignore", "data.json", "index.js", "manifest.json", "setup.js", "teardown.js");
      assertThat(later.stream().map(ZipEntry::getName)).containsExactly("manifest.json");
    }
    assertThat(
            sandbox.run(sandbox.variables(), "foxx", "status", "shop.zip", "--mount", "/shop").ok())
        .contains("up to date");
  }

  @Test
  void badInputIsRefusedBeforeAnythingIsSent() throws IOException {
    shop("shop", "1.0.0", GREETS, "");
    write("secrets.json", "{\"key\": s3cret}");

    assertThat(refused("install shop")).contains("--mount");
    assertThat(refused("install --mount /elsewhere")).contains("your own service");
    assertThat(refused("install shop --mount /_open/shop")).contains("is not a mount");
    assertThat(refused("install shop --mount /mcp/status")).contains("is kept for");
    assertThat(refused("install shop --mount /shop --config keys=1")).contains("Did you mean key?");
    assertThat(refused("install shop --mount /shop --config-file secrets.json"))
        .contains("line 1")
        .doesNotContain("s3cret");
    assertThat(refused("install secrets.json --mount /shop")).contains("is not a Foxx service");
    assertThat(refused("install nowhere --mount /shop")).contains("does not exist");
  }
}
