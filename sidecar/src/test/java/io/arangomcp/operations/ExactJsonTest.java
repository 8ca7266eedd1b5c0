package io.arangomcp.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.arangomcp.common.Json;
import org.junit.jupiter.api.Test;

class ExactJsonTest {
  /** ArangoDB's parser reads on into its own memory when an exponent ends the text. */
  @Test
  void noDecimalEndsTheText() {
    assertThat(ExactJson.text(Json.of(0.3))).isEqualTo("0.3 ");
    assertThat(ExactJson.text(Json.of(1e-7))).isEqualTo("1.0E-7 ");
    assertThat(ExactJson.text(Json.of(3))).isEqualTo("3");
  }

  @Test
  void halfACharacterIsRefused() {
    assertThat(ExactJson.text(Json.of("😀"))).isEqualTo("\"\\uD83D\\uDE00\"");
    assertThatThrownBy(() -> ExactJson.text(Json.object("note", "a\uDE00")))
        .hasMessageContaining("surrogate");
    assertThatThrownBy(() -> ExactJson.text(Json.object("\uD83D", 1)))
        .hasMessageContaining("surrogate");
  }
}
