package io.arangomcp.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WrittenJsonTest {
  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }

  @Test
  void piecesJoinInOrderHoweverOftenTheGeneratorFillsItsBuffer() {
    String longText = "abcdefg".repeat(5000);
    var written =
        new WrittenJson(
            Json.object("a", longText, "rows", Verbatim.value(utf8("xx[1,2]x"), 2, 5), "b", 3));
    String expected = "{\"a\":\"" + longText + "\",\"rows\":[1,2],\"b\":3}";

    assertThat(written.length()).isEqualTo(expected.length());
    assertThat(written.bytes()).isEqualTo(utf8(expected));
    assertThat(written.between(utf8("["), utf8(",4]"))).isEqualTo(utf8("[" + expected + ",4]"));
  }
}
