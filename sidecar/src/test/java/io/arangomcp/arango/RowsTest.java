package io.arangomcp.arango;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[]",
        "[1,\"]\\\"\",null]",
        "[{\"result\":[1]},[[]]]",
        "[\n  {\"a\": \"ü😀\\n\"},\r\n  18446744073709551615\n]"
      })
  void rowsPassThroughExactlyAndOnOneLine(String sent) throws IOException {
    JsonNode batch =
        Rows.readBatch(
            ("{\"id\":null,\"extra\":{\"result\":[0]},\"result\":" + sent + ",\"hasMore\":true}")
                .getBytes(UTF_8));
    Rows rows = Rows.of(batch);
    JsonNode message = Json.object("before", 1, "rows", List.of(rows.verbatim(), rows.verbatim()));

    assertThat(batch.path("hasMore").asBoolean()).isTrue();
    assertThat(rows.parsed()).isEqualTo(Json.parse(sent)).hasSize(rows.size());
    assertThat(Json.text(message)).doesNotContain("\n", "\r");
    assertThat(Json.parse(Json.bytes(message)).at("/rows/1")).isEqualTo(Json.parse(sent));
    assertThat(Json.parse(message.toString()).at("/rows/0")).isEqualTo(Json.parse(sent));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"result\":[1,", "{\"result\":[{]}", "<html>"})
  void aBrokenReplyIsNotPassedOn(String body) {
    assertThatThrownBy(() -> Rows.readBatch(body.getBytes(UTF_8))).isInstanceOf(IOException.class);
  }
}
