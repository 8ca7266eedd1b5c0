package io.arangomcp.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.simulator.Simulator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackendTest {
  private static Backend start(String choice, String flavour, String password) {
    Properties properties = new Properties();
    properties.putAll(
        Map.of("arangodb", choice, "arangodb.flavour", flavour, "arangodb.password", password));
    return Backend.start(properties);
  }

  @ParameterizedTest
  @CsvSource({
    "3.12, 3, true, false",
    "3.12-no-foxx, 3, false, false",
    "4, 4, false, false",
    "cluster, 3, true, true"
  })
  void aUrlReachesASeparatelyStartedServerOfEachFlavour(
      String flavour, int major, boolean foxx, boolean cluster) {
    try (Simulator server = start("simulator", flavour, "secret").simulator().orElseThrow()) {
      Backend backend = start(server.url() + "/", flavour, "secret");

      assertThat(backend.simulator()).isEmpty();
      assertThat(backend.url()).isEqualTo(String.valueOf(server.url()));
      assertThat(backend.http().get("/_api/version").ok().path("version").asText())
          .startsWith(major + ".");
      assertThat(List.of(backend.majorVersion(), backend.hasFoxx(), backend.isCluster()))
          .isEqualTo(List.of(major, foxx, cluster));
    }
  }

  @Test
  void saysWhyAServerWillNotDo() {
    try (Simulator server = start("simulator", "4", "secret").simulator().orElseThrow()) {
      String url = String.valueOf(server.url());

      assertThatThrownBy(() -> start(url, "3.12", "secret"))
          .hasMessageContaining("is of flavour 4");
      assertThatThrownBy(() -> start(url, "4", "wrong"))
          .hasMessageContaining("-Darangodb.password");
    }
  }

  @Test
  void refusesAnUnknownChoice() {
    assertThatThrownBy(() -> start("docker", "3.12", ""))
        .hasMessageContaining("'simulator', 'container' or an http(s) URL");
    assertThatThrownBy(() -> start("simulator", "3.11", ""))
        .hasMessageContaining("[3.12, 3.12-no-foxx, 4, cluster]");
  }
}
