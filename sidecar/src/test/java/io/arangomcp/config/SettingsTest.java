package io.arangomcp.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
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
        .hasMessageContainingAll("c.json", "profiles");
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
    write(".env", "\uFEFFEARLIER=e\r\n\r\n# a comment\r\nanother program's line\r\n" + line);

    assertThat(load().get(ConnectionSettings.PASSWORD)).isEqualTo(password);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ARANGO_PASSWORD='hunter2",
        "ARANGO_PASSWORD: hunter2",
        "set ARANGO_PASSWORD=hunter2",
        "$env:ARANGO_PASSWORD=\"hunter2\""
      })
  void aLineOfOursThatCannotBeReadIsNamed(String line) throws IOException {
    write(".env", "\n" + line + "\n");

    assertThatThrownBy(this::load)
        .hasMessageContaining("line 2")
        .hasMessageNotContaining("hunter2");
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
