package io.arangomcp.simulator.foxx;

import static io.arangomcp.simulator.foxx.Uploads.ROUTER;
import static io.arangomcp.simulator.foxx.Uploads.install;
import static io.arangomcp.simulator.foxx.Uploads.multipart;
import static io.arangomcp.simulator.foxx.Uploads.zip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.ArangoHttp.Reply;
import io.arangomcp.testkit.Backend;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on any backend that has Foxx, so that a real server can judge these expectations. */
class FoxxManagementTest {
  private static final String SERVICE = "/_api/foxx/service?mount=/shop";
  private static final String CONFIGURATION = "/_api/foxx/configuration?mount=/shop";
  private static final String MANIFEST =
      """
      {"name": "shop", "version": "1.0.0", "main": "index.js",
       "scripts": {"setup": "setup.js", "teardown": "teardown.js", "echo": "echo.js"},
       "configuration": {"secret": {"type": "password"}, "limit": {"type": "integer", "default": 5}}}""";
  private static final String MAIN =
      ROUTER + "router.get('/', (req, res) => res.json(module.context.configuration));";
  private static final String SETUP =
      "if (!module.context.collection('log')) require('@arangodb').db._create('shop_log');";

  private final String database = "foxx_" + UUID.randomUUID();
  private final ArangoHttp http = Backend.shared().http().database(database);

  @BeforeAll
  static void needsFoxx() {
    assumeTrue(Backend.shared().hasFoxx());
  }

  @BeforeEach
  void createDatabase() {
    Backend.shared().http().post("/_api/database", Map.of("name", database)).ok();
  }

  @AfterEach
  void dropDatabase() {
    Backend.shared().http().delete("/_api/database/" + database).ok();
  }

  private static byte[] shop(String main, String setup) {
    return zip(
        "shop/manifest.json", MANIFEST,
        "shop/index.js", main,
        "shop/setup.js", setup,
        "shop/teardown.js", "require('@arangodb').db._drop('shop_log');",
        "shop/echo.js", "module.exports = module.context.argv;");
  }

  private Reply installShop() {
    return multipart(
        http, "POST", "/_api/foxx?mount=/shop", shop(MAIN, SETUP), "{\"secret\": \"s3\"}");
  }

  @Test
  void installsWithAConfigurationAndRunsSetup() {
    Reply installed = installShop();

    assertThat(installed.status()).as("%s", installed).isEqualTo(201);
    assertThat(installed.json().path("version").asText()).isEqualTo("1.0.0");
    assertThat(http.get("/shop").ok().path("secret").asText()).isEqualTo("s3");
    assertThat(http.get("/_api/collection/shop_log").status()).isEqualTo(200);
    assertThat(http.get("/_api/foxx?excludeSystem=true").ok().findValuesAsText("mount"))
        .containsExactly("/shop");
    assertThat(http.post("/_api/foxx/scripts/echo?mount=/shop", List.of(1)).text())
        .isEqualTo("[[1]]");
    assertThat(installShop().errorNum()).isEqualTo(3011);
  }

  @Test
  void aPasswordOptionIsNoSecret() {
    installShop().ok();

    assertThat(http.get(CONFIGURATION).ok().at("/secret/current").asText()).isEqualTo("s3");
    assertThat(http.query("FOR app IN _apps RETURN app.options.configuration.secret").toString())
        .isEqualTo("[\"s3\"]");
  }

  @Test
  void answers503UntilEveryRequiredOptionIsSet() {
    install(http, "/shop", shop(MAIN, SETUP)).ok();
    assertThat(http.get("/shop/anything").status()).isEqualTo(503);

    JsonNode changed =
        http.patch(CONFIGURATION, Map.of("secret", "s3", "limit", "many", "other", 1)).ok();

    assertThat(changed.path("warnings").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("limit", "other");
    assertThat(http.get("/shop").ok().path("limit").asInt()).isEqualTo(5);
    http.patch(CONFIGURATION, Map.of("limit", "7")).ok();
    assertThat(http.get("/shop").ok().path("limit").intValue()).isEqualTo(7);
    http.put(CONFIGURATION, Map.of("limit", 8)).ok();
    assertThat(http.get("/shop").status()).isEqualTo(503);
  }

  @Test
  void upgradeKeepsTheConfigurationAndReplaceDropsIt() {
    installShop().ok();
    byte[] next = shop(MAIN + "router.get('/new', (req, res) => res.json(2));", "");

    multipart(http, "PATCH", SERVICE, next, "{}").ok();
    assertThat(http.get("/shop/new").text()).isEqualTo("2");
    assertThat(http.get("/_api/collection/shop_log").status()).isEqualTo(200);

    multipart(http, "PUT", SERVICE, next, "{}").ok();
    assertThat(http.get("/shop/new").status()).isEqualTo(503);
    assertThat(http.get("/_api/collection/shop_log").status()).as("after teardown").isEqualTo(404);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"throw new Error('broken');", "syntax error here", "require('./missing');"})
  void upgradeAnswers200ThoughTheServiceIsBroken(String broken) {
    installShop().ok();

    assertThat(multipart(http, "PATCH", SERVICE, shop(broken, broken), "{}").status())
        .isEqualTo(200);
    assertThat(http.get("/shop").status()).isEqualTo(503);
  }

  @Test
  void aFailingSetupStopsAnInstall() {
    assertThat(install(http, "/shop", shop(MAIN, "throw new Error('no');")).errorNum())
        .isEqualTo(3103);
    assertThat(http.get(SERVICE).status()).isEqualTo(400);
  }

  @Test
  void replaceInstallsOnlyWhenForced() {
    assertThat(multipart(http, "PUT", SERVICE, shop(MAIN, ""), "{}").status()).isEqualTo(400);
    assertThat(multipart(http, "PUT", SERVICE + "&force=true", shop(MAIN, ""), "{}").status())
        .isEqualTo(200);
  }

  @Test
  void uninstallRunsTeardownAndLeavesAnUnknownPath() {
    installShop().ok();

    assertThat(http.delete(SERVICE).status()).isEqualTo(204);
    assertThat(http.get("/shop").errorNum()).isEqualTo(404);
    assertThat(http.get("/_api/collection/shop_log").status()).isEqualTo(404);
    assertThat(http.query("FOR bundle IN _appbundles RETURN 1")).isEmpty();
  }

  @Test
  void refusesBadBundlesAndMounts() {
    assertThat(install(http, "/shop", zip("index.js", "")).errorNum()).isEqualTo(3012);
    assertThat(install(http, "/shop", zip("manifest.json", "{")).errorNum()).isEqualTo(3000);
    assertThat(multipart(http, "POST", "/_api/foxx?mount=/shop", shop(MAIN, ""), "{").errorNum())
        .isEqualTo(3013);
    for (String mount : List.of("/_shop", "/1shop", "/a.b", "/my/app")) {
      assertThat(install(http, mount, shop(MAIN, "")).errorNum()).as(mount).isEqualTo(3007);
    }
  }

  @Test
  void requiresFilesJsonFoldersAndPackages() {
    String main =
        ROUTER + "router.get('/', (req, res) => res.json([require('./lib'), require('pad')]));";
    byte[] bundle =
        zip(
            "manifest.json", "{\"main\": \"index.js\"}",
            "index.js", main,
            "lib/index.js", "exports.n = require('../data.json').n + require('pad');",
            "data.json", "{\"n\": 1}",
            "node_modules/pad/package.json", "{\"main\": \"src/pad\"}",
            "node_modules/pad/src/pad.js", "module.exports = 10;");
    install(http, "/shop", bundle).ok();

    assertThat(http.get("/shop").text()).isEqualTo("[{\"n\":11},10]");
  }
}
