package io.arangomcp.gate.approval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfirmationTokensTest {
  private static final ConfirmationTokens TOKENS =
      new ConfirmationTokens("example-secret-not-for-use");
  private static final Instant ISSUED = Instant.ofEpochSecond(1_800_000_000);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      legacy-http | delete-document | 120 | AAECAwQFBgcICQoLDA0ODxAR | {"collection_name":"users","document_key_or_id":"42"} | vE8ULHpCHxxhOwZDK7tv2uU-8_3gEyI6-ZmkF_CtPqI
      alice | execute-aql-query | 300 | EhMUFRYXGBkaGxwdHh8gISIj | {"bind_vars":{"z":[1,1.0,1e2,0.00001,1e16,-0.0,null,true],"é":"a/b\\n\\"😀\\"","B":12345678901234567890},"aql_query":"INSERT {v:@z} INTO t"} | d9lZqcc-K63yvTc_Y_Iqu2UGn3eEY4qOkUIi-cDwL0A
      """)
  void reproducesTheContractsVectors(
      String actor, String action, int life, String id, String sent, String signature)
      throws IOException {
    ObjectNode arguments = (ObjectNode) Json.parseInput(sent);

    String token =
        TOKENS.sign(
            ConfirmationTokens.claims(actor, action, arguments, ISSUED.getEpochSecond(), life, id));

    assertThat(token).endsWith("." + signature);
    assertThat(TOKENS.verify(token, actor, action, arguments, ISSUED).id()).isEqualTo(id);
    assertThatThrownBy(
            () -> TOKENS.verify(token, actor, action, arguments, ISSUED.plusSeconds(life)))
        .hasMessageContaining("expired");
  }

  @ParameterizedTest
  @CsvSource({
    "0.0001, 0.0001",
    "1e-5, 1e-05",
    "1e15, 1000000000000000.0",
    "1e16, 1e+16",
    "1.5e300, 1.5e+300",
    "-0.0, -0.0",
    "2e23, 2e+23",
    "5e-324, 5e-324",
    "1.10, 1.1",
    "10, 10"
  })
  void numbersAreWrittenAsPythonWritesThem(String sent, String canonical) throws IOException {
    assertThat(CanonicalJson.of(Json.parseInput(sent))).isEqualTo(canonical);
  }

  @Test
  void keysAreSortedByCodePoint() {
    assertThat(CanonicalJson.of(Json.object("😀", 1, "\uffff", 2, "\u007f", 3)))
        .isEqualTo("{\"\\u007f\":3,\"\\uffff\":2,\"\\ud83d\\ude00\":1}");
  }

  @Test
  void anyTokenVerifiesAndNoChangedOneDoes() {
    Random random = new Random(4);
    for (int round = 0; round < 500; round++) {
      String actor = text(random);
      ObjectNode arguments =
          Json.object(
              text(random),
              List.of(
                  text(random),
                  random.nextLong(),
                  Math.scalb(random.nextGaussian(), random.nextInt(-900, 900))));
      String token = TOKENS.mint(actor, "tool", arguments, ISSUED, 60);
      StringBuilder changed = new StringBuilder(token);
      int position = random.nextInt(token.length());
      changed.setCharAt(position, token.charAt(position) == 'A' ? 'B' : 'A');

      assertThat(Json.parse(CanonicalJson.of(arguments)))
          .isEqualTo(Json.parse(Json.text(arguments)));
      assertThat(TOKENS.verify(token, actor, "tool", arguments, ISSUED).expiresAt())
          .isEqualTo(ISSUED.plusSeconds(60));
      assertThatThrownBy(() -> TOKENS.verify(changed.toString(), actor, "tool", arguments, ISSUED))
          .isInstanceOfSatisfying(
              Failure.class,
              failure -> assertThat(failure.code()).isEqualTo(FailureCode.CONFIRMATION_INVALID));
    }
  }

  private static String text(Random random) {
    int[] points =
        random
            .ints(random.nextInt(8), 0, random.nextBoolean() ? 0x80 : 0x20000)
            .filter(point -> point < 0xD800 || point > 0xDFFF)
            .toArray();
    return new String(points, 0, points.length);
  }
}
