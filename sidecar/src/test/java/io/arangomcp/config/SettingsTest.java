package io.arangomcp.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final String STAGING =
      """
      {"default": "staging", "profiles": {
        "staging": {"url": "http://staging:8529", "auth": {"username": "tester"}},
        "nowhere": {"database": "shop"}}}
      """;

  @TempDir Path folder;

  private Settings load(String... namesAndValues) {
    Map<String, String> environment = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      environment.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return Settings.load(Map.of(), environment, folder);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @Test
  void flagsBeatTheEnvironmentWhichBeatsTheFile() throws IOException {
    write(".env", "MCP_PORT=1\nMCP_HOST=file\nSERVER_NAME=file\n");

    Settings settings =
        Settings.load(
            Map.of("MCP_PORT", "3"), Map.of("MCP_PORT", "2", "mcp_host", "environment"), folder);

    assertThat(settings.get(ServerSettings.PORT)).isEqualTo(3);
    assertThat(settings.get(ServerSettings.HOST)).isEqualTo("environment");
    assertThat(settings.get(ServerSettings.NAME)).isEqualTo("file");
  }

  @Test
  void theNamesOfOtherServersWork() {
    Settings settings =
        load(
            "ARANGO_URL",
            "tcp://db_1:8529/",
            "ARANGO_DB",
            "shop",
            "ARANGO_USERNAME",
            "app",
            "ARANGO_PASSWORD",
            " p ",
            "ARANGO_ROOT_PASSWORD",
            "the container's");

    assertThat(settings.get(ConnectionSettings.HOSTS))
        .containsExactly(URI.create("http://db_1:8529"));
    assertThat(settings.get(ConnectionSettings.DATABASE)).isEqualTo("shop");
    assertThat(ConnectionSettings.login(settings)).isEqualTo(new Login.Password("app", " p "));
  }

  @Test
  void aSecretFileLosesItsBlankLinesAndWarnsOfAStraySpace() throws IOException {
    write("lines", "s3cret\r\n  \r\n\t\n");
    write("space", "s3cret \r\n");
    Settings lines = load("ARANGO_PASSWORD_FILE", "lines");
    Settings space = load("ARANGO_PASSWORD_FILE", "space");

    assertThat(lines.get(ConnectionSettings.PASSWORD)).isEqualTo("s3cret");
    assertThat(lines.warnings()).isEmpty();
    assertThat(space.get(ConnectionSettings.PASSWORD)).isEqualTo("s3cret ");
    assertThat(space.warnings())
        .singleElement()
        .asString()
        .contains("ARANGO_PASSWORD_FILE", "a space")
        .doesNotContain("s3cret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{\"url\": \"http://db:8529\"}"})
  void aConnectionsFileWithoutConnectionsDoesNotMeanTheDefaultServer(String text)
      throws IOException {
    write("c.json", text);

    assertThatThrownBy(() -> load(ConnectionSettings.CONNECTIONS_FILE.name(), "c.json"))
        .hasMessageContainingAll("c.json", "must hold");
  }

  @Test
  void everySecretCanComeFromAFile() throws IOException {
    write("secret", "\uFEFFs3cret\r\n");

    assertThat(load("ARANGO_PASSWORD_FILE", "secret").get(ConnectionSettings.PASSWORD))
        .isEqualTo("s3cret");
    assertThatThrownBy(() -> load("ARANGO_PASSWORD_FILE", "secret", "ARANGO_PASSWORD", "x"))
        .hasMessageContaining("only one of");
    assertThat(
            Settings.GROUPS.stream()
                .flatMap(group -> group.settings().stream())
                .filter(setting -> setting.name().matches(".*_(PASSWORD|SECRET|TOKEN|API_KEY)")))
        .isNotEmpty()
        .allSatisfy(
            setting ->
                assertThatThrownBy(() -> load(setting.name() + "_FILE", "gone"))
                    .hasMessageContainingAll(setting.name() + "_FILE", "does not exist"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MCP_PORT | eighty",
        "MCP_PORT | 65536",
        "MCP_TRANSPORT | http2",
        "ARANGO_VERIFY_SSL | maybe",
        "ARANGO_HOSTS | localhost:8529",
        "ARANGO_URL | http://db/_db/shop",
        "ARANGO_SSL_CERT_PATH | missing.pem",
        "DEFAULT_AQL_MAX_RUNTIME | 1,5",
        "MCP_CLASS_CONCURRENCY_LIMITS | query=0",
        "LOG_FORMAT | xml"
      })
  void aBadValueIsRefusedByName(String name, String value) {
    assertThatThrownBy(() -> load(name, value))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(name, "must be", value);
  }

  @Test
  void aPasswordInAUrlIsNotRepeated() {
    assertThatThrownBy(() -> load("ARANGO_URL", "http://root:hunter2@db:8529"))
        .hasMessageContaining("ARANGO_URL")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ARANGO_PASSWORD=pa#ss                 | pa#ss
      ARANGO_PASSWORD=pass # the comment    | pass
      export arango_password = 'a "b" #c'   | a "b" #c
      ARANGO_PASSWORD="a\\"b\\\\c" # quoted | a"b\\c
      ARANGO_PASSWORD=a=b$c                 | a=b$c
      ARANGO_PASSWORD=${EARLIER}-${NONE:-d} | e-d
      """)
  void dotEnvIsReadAsItsWritersMeanIt(String line, String password) throws IOException {
    write(".env", "\uFEFFEARLIER=e\r\n\r\n# a comment\r\nANOTHER.PROGRAMS=line\r\n" + line);

    assertThat(load().get(ConnectionSettings.PASSWORD)).isEqualTo(password);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ARANGO_PASSWORD='hunter2",
        "ARANGO_PASSWORD: hunter2",
        "set ARANGO_PASSWORD=hunter2",
        "- ARANGO_PASSWORD=hunter2",
        "\uFEFFARANGO_PASSWORD=hunter2",
        "ARANGO_PASWORD hunter2",
        "ARANGO_DB=shop ARANGO_PASSWORD=hunter2",
        "ARANGO_PASSWORD=${hunter2}",
        "$env:ARANGO_PASSWORD=\"hunter2\""
      })
  void aLineOfOursThatCannotBeReadIsNamed(String line) throws IOException {
    write(".env", "\n" + line + "\n");

    assertThatThrownBy(this::load)
        .hasMessageContainingAll("line 2", "ARANGO_PASSWORD")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aLineThatNamesNoSettingIsRefusedToo() throws IOException {
    write(".env", "A='two\nlines'\nhunter2\n");

    assertThatThrownBy(this::load)
        .hasMessageContaining("line 3")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource({
    "MCP_MAX_CHANGE, MCP_MAX_CHANGES",
    "mcp-max-changes, MCP_MAX_CHANGES",
    "-MCP_MAX_CHANGES, MCP_MAX_CHANGES",
    "MCP_CHANGES_MAX, MCP_MAX_CHANGES",
    "MPC_PROFILE, MCP_PROFILE",
    "MCP_PROFIEL, MCP_PROFILE",
    "ARANGODB_MCP_PROFILE, MCP_PROFILE",
    "MCP_DENY_TOOLS, MCP_DENIED_TOOLS",
    "MCP_RULES_FILE, MCP_POLICY_FILE",
    "MCP_UNDO_LIFETIME, MCP_UNDO_LIFETIME_SECONDS",
    "ARANGO_USER, ARANGO_USERNAME",
    "ARANGODB_USERNAME, ARANGO_USERNAME",
    "ARANGO_DB_USER, ARANGO_USERNAME",
    "ARANGO_ROOT_USER, ARANGO_ROOT_USERNAME",
    "ARANGO_PASS, ARANGO_PASSWORD",
    "ARANGO_DATABASE, ARANGO_DB",
    "ARANGO_DB_NAME, ARANGO_DB",
    "ARANGO_DEFAULT_DATABASE, ARANGO_DEFAULT_DB_NAME",
    "ARRANGO_URL, ARANGO_URL",
    "ARANGO_HOST, ARANGO_HOSTS",
    "JS_TRANSACTIONS_RUNTIME, JS_TRANSACTION_RUNTIME",
    "OPENAI_BASE_URI, OPENAI_BASE_URL"
  })
  void aNearMissStopsStartUpWithTheRightSpelling(String typed, String right) throws IOException {
    assertThatThrownBy(() -> load(typed, "hunter2"))
        .hasMessageContaining("Did you mean " + right + "?")
        .hasMessageNotContaining("hunter2");

    write(".env", typed + "=2");
    assertThatThrownBy(this::load).hasMessageContainingAll(".env", right + "?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "MCP_PORT MCP_SERVICE_HOST MCP_SERVICE_PORT MCP_SERVICE_PORT_HTTP MCP_PORT_8000_TCP MCP_PORT_8000_TCP_ADDR",
        "ARANGO_PORT ARANGODB_PORT ARANGO_DB_PORT ARANGODB_SERVICE_HOST ARANGO_PORT_8529_TCP_PROTO",
        "ARANGO_NO_AUTH ARANGO_RANDOM_ROOT_PASSWORD ARANGO_LICENSE_KEY ARANGO_VERSION ARANGO_STORAGE_ENGINE",
        "ARANGODB_DEFAULT_ROOT_PASSWORD ARANGODB_CONFIG_PATH ARANGODB_OVERRIDE_DETECTED_TOTAL_MEMORY",
        "ARANGODB_JWT_SECRET ARANGODB_ENDPOINT ARANGO_DEPLOYMENT_NAME ARANGO_DEPLOYMENT_ENDPOINT",
        "MCP_TIMEOUT MCP_TOOL_TIMEOUT MCP_CLIENT_SECRET MCP_PROXY_AUTH_TOKEN MCP_REMOTE_CONFIG_DIR",
        "ARANGODB_MCP_IMAGE ARANGODB_MCP_LAUNCHER MCP_HTTP_PORT ARANGO_HTTP_PORT",
        "GCP_PROFILE GCP_OIDC_AUDIENCE TCP_PORT DJANGO_DB LOGLEVEL SERVER_NAMES OTEL_EXPORTER_OTLP_TIMEOUT",
        "OPENAI_API_KEY_2 OPENAI_API_BASE OPENAI_ORG_ID _ ARANGO MCP"
      })
  void otherProgramsVariablesChangeNothing(String names) {
    for (String name : names.split(" ", -1)) {
      assertThat(load(name, "tcp://10.0.0.1:9000").get(ServerSettings.PORT)).isEqualTo(8000);
    }
  }

  @Test
  void aNearMissThatLosesNothingIsLetThrough() {
    Settings settings =
        load(
            "ARANGO_URL",
            "http://db:8529",
            "ARANGO_HOST",
            "db",
            "ARANGO_USERNAME",
            "app",
            "ARANGO_USER",
            "app",
            "MCP_ARANGO_CREDENTIALS_JSON",
            "{\"*\": {\"password_env\": \"ARANGO_PASSWORD_2\"}}",
            "ARANGO_PASSWORD_2",
            "second");

    assertThat(settings.variable("ARANGO_PASSWORD_2")).contains("second");
  }

  @Test
  void twoNamesOfOneSettingMustAgree() {
    assertThatThrownBy(() -> load("ARANGO_HOSTS", "http://live", "ARANGO_URL", "http://staging"))
        .hasMessage("Set only one of ARANGO_HOSTS and ARANGO_URL.");
  }

  @Test
  void theWorkingFoldersFilesAreNotReadOnceAServerIsNamed() throws IOException {
    write(
        ".env",
        "OPENAI_API_KEY=theirs\nARANGO_USER=theirs\nMCP_TIMEOUT=1\nMCP_AUTH_TOKEN=\nnot a line\n");
    write("config/profiles.json", "not JSON");

    Settings settings = load("ARANGO_URL", "http://db:8529");

    assertThat(settings.find(EmbeddingSettings.API_KEY)).isEmpty();
    assertThat(settings.warnings())
        .singleElement()
        .asString()
        .contains("is not read", "OPENAI_API_KEY")
        .doesNotContain("theirs");
  }

  @ParameterizedTest
  @CsvSource({
    "MCP_MAX_CHANGES=2, UTF-8",
    "MCP_MAX_CHANGE=2, UTF-8",
    "- MCP_MAX_CHANGES=2, UTF-8",
    "MCP_MAX_CHANGES=2, UTF-16"
  })
  void aFileThatIsPassedOverMustNotHoldAGuard(String line, Charset charset) throws IOException {
    Files.write(folder.resolve(".env"), line.getBytes(charset));

    assertThatThrownBy(() -> load("ARANGO_URL", "http://db:8529"))
        .hasMessageContainingAll(".env is not read", "MCP_MAX_CHANGES", "--env-file");
    assertThat(
            load("ARANGO_URL", "http://db:8529", "ARANGO_ENV_FILE", "/dev/null")
                .find(WriteSettings.MAX_CHANGES))
        .isEmpty();
  }

  @Test
  void aGuardInAFileHoldsIfTheFileIsNamedOrWasExported() throws IOException {
    write(".env", "MCP_MAX_CHANGES=2");

    assertThat(
            load("ARANGO_URL", "http://db", "ARANGO_ENV_FILE", ".env")
                .get(WriteSettings.MAX_CHANGES))
        .isEqualTo(2);
    assertThat(
            load("ARANGO_URL", "http://db", "MCP_MAX_CHANGES", "2").get(WriteSettings.MAX_CHANGES))
        .isEqualTo(2);
    assertThatThrownBy(() -> load("ARANGO_ENV_FILE", "gone.env"))
        .hasMessageContaining("gone.env does not exist");
  }

  @ParameterizedTest
  @CsvSource({"ARANGO_CONNECTION, staging", "ARANGO_CONNECTIONS_FILE, config/profiles.json"})
  void aConnectionOnTheCommandLineTakesNothingFromTheEnvironment(String flag, String value)
      throws IOException {
    write("config/profiles.json", STAGING);

    Settings settings =
        Settings.load(
            Map.of(flag, value),
            Map.of("ARANGO_HOSTS", "http://live", "ARANGO_DB", "live", "ARANGO_TOKEN", "live"),
            folder);

    assertThat(settings.get(ConnectionSettings.HOSTS))
        .containsExactly(URI.create("http://staging:8529"));
    assertThat(settings.get(ConnectionSettings.DATABASE)).isEqualTo("_system");
    assertThat(ConnectionSettings.login(settings)).isEqualTo(new Login.Password("tester", ""));
  }

  @Test
  void whatStandsBesideAConnectionMayFillAGapButReplaceNothing() throws IOException {
    write("config/profiles.json", STAGING);

    Settings filled =
        load("ARANGO_CONNECTION", "staging", "ARANGO_PASSWORD", "p", "ARANGO_DB", "shop");

    assertThat(ConnectionSettings.login(filled)).isEqualTo(new Login.Password("tester", "p"));
    assertThat(filled.get(ConnectionSettings.DATABASE)).isEqualTo("shop");
    for (String rival : List.of("ARANGO_URL", "ARANGO_ROOT_USERNAME", "ARANGO_TOKEN")) {
      assertThatThrownBy(() -> load("ARANGO_CONNECTION", "staging", rival, "http://live"))
          .hasMessageContainingAll("used whole", rival);
    }
    assertThatThrownBy(() -> load("ARANGO_CONNECTION", "nowhere"))
        .hasMessageContaining("has no url");
  }

  @Test
  void aFileInAnotherEncodingIsNamed() throws IOException {
    Files.writeString(folder.resolve(".env"), "MCP_PORT=1", StandardCharsets.UTF_16LE);

    assertThatThrownBy(this::load).hasMessageContaining("not UTF-8");
  }

  @Test
  void namedConnectionsComeFromTheirFile() throws IOException {
    write(
        "config/profiles.json",
        """
        {"default": "dev", "profiles": {
          "dev": {"url": "http://localhost:8529", "auth": {"username": "root", "password": "dev"}},
          "live": {"url": ["https://a", "https://b:8530"], "database": "shop", "auth": {"token": "jwt"}, "poolSize": 5}}}
        """);

    Settings live = load("ARANGO_CONNECTION", "live");

    assertThat(ConnectionSettings.login(load())).isEqualTo(new Login.Password("root", "dev"));
    assertThat(live.get(ConnectionSettings.HOSTS))
        .containsExactly(URI.create("https://a:443"), URI.create("https://b:8530"));
    assertThat(ConnectionSettings.login(live)).isEqualTo(new Login.Token("jwt"));
    assertThat(live.warnings()).singleElement().asString().contains("poolSize has no effect");
    assertThat(ConnectionSettings.login(load("ARANGO_USERNAME", "other")))
        .isEqualTo(new Login.Password("other", ""));
    assertThatThrownBy(() -> load("ARANGO_CONNECTION", "prod"))
        .hasMessageContaining("It has: dev, live");
  }

  @Test
  void theExampleFileHoldsOnlyRealSettings() throws IOException {
    write(
        ".env",
        Files.readString(Path.of("../.env.example"))
            .replaceAll("(?m)^# ?([A-Z_]+=)(?!.*/path/)", "$1"));

    Settings settings = load();

    assertThat(settings.warnings()).isEmpty();
    assertThat(settings.get(ConnectionSettings.HOSTS))
        .containsExactly(URI.create("http://localhost:8529"));
  }
}
