package io.arangomcp.operations.named;

import static io.arangomcp.testing.TestJson.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transaction's files as people and other programs write them. */
class HandWrittenFilesTest {
  private static final String DEFINITION =
      "{\"version\": 1.0, \"description\": \"d\", \"confirmation\": false, \"parameters\": {\"type\": \"object\"}}";

  @TempDir Path directory;

  private NamedTransaction read(String definition) throws IOException {
    Path folder = Files.createDirectories(directory.resolve("own"));
    Files.writeString(folder.resolve(TransactionFolder.DEFINITION), definition);
    Files.writeString(
        folder.resolve(TransactionFolder.SCRIPT),
        "module.exports = {collections: () => ({}), run: () => 1};");
    return TransactionFolder.read(folder);
  }

  @Test
  void theVersionIsANumberHoweverItIsSpelled() throws IOException {
    assertThat(read(DEFINITION).description()).isEqualTo("d");
    assertThatThrownBy(() -> read(DEFINITION.replace("1.0", "\"1\"")))
        .hasMessageContaining("without quotes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"a\": NaN}", "// note\n{}", "{} {}", "{\"a\": [1}", "{\"a\": 1", "{\"a\": +1}"})
  void aSyntaxErrorIsToldWithoutTheParsersSettings(String text) {
    assertThatThrownBy(() -> read(text))
        .hasMessageContaining("not JSON in line 1")
        .message()
        .doesNotContain("Feature", "Source", "`");
  }

  @Test
  void aRequestCannotDeclareACollectionWithAStraySpace() {
    ObjectNode request =
        (ObjectNode) json("{collections: {write: 'accounts '}, action: 'function () {}'}");

    assertThatThrownBy(() -> new PortedRequest(request)).hasMessageContaining("at one end");
  }
}
