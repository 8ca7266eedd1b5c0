package io.arangomcp.operations;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.io.UncheckedIOException;

/**
 * How values cross JavaScript unchanged, though it rounds integers beyond 2^53 and ArangoDB
 * normalises the strings that it passes on.
 *
 * <p>Going in, a value is ASCII JSON text, which the script hands to AQL's {@code JSON_PARSE}.
 * Coming out, it is {@code {"$json": JSON_STRINGIFY(value)}} anywhere in the result.
 */
public final class ExactJson {
  private static final String MARKER = "$json";
  private static final int SAFE_BITS = 53;
  private static final ObjectWriter ASCII =
      Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

  private ExactJson() {}

  /**
   * What AQL's {@code JSON_PARSE} reads as this very value. A lone decimal gets a space after it,
   * since at the very end of a text ArangoDB sums its digits inexactly: 0.3 becomes
   * 0.30000000000000004.
   *
   * @throws Failure for half a character, which {@code JSON_PARSE} would not refuse
   */
  public static String text(JsonNode value) {
    if (Texts.hasHalfCharacter(value.toString())) {
      throw Failure.ofArguments("A text has half of a surrogate pair, which is not valid Unicode.");
    }
    return value.isFloatingPointNumber() ? ascii(value) + " " : ascii(value);
  }

  /** Refuses a parameter that a script would get as it is, if JavaScript could round it. */
  public static void requireUnrounded(String parameter, JsonNode value) {
    if (value.isIntegralNumber() && value.bigIntegerValue().abs().bitLength() > SAFE_BITS) {
      throw Failure.ofArguments(
          "Nothing was run, because JavaScript would round an integer in parameter %s. Send it as text for AQL's JSON_PARSE, or have a named transaction list the parameter under \"exact\"."
              .formatted(Json.quote(parameter)));
    }
    value.forEach(part -> requireUnrounded(parameter, part));
  }

  /** JSON that no normalisation can change. */
  public static String ascii(JsonNode value) {
    try {
      return ASCII.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The result with each marker replaced by its value. The result itself may be changed. */
  static JsonNode unwrap(JsonNode result) {
    if (result.size() == 1 && result.path(MARKER).isTextual()) {
      try {
        return Json.MAPPER.readTree(result.path(MARKER).asText());
      } catch (JsonProcessingException notAMarker) {
        return result;
      }
    }
    if (result instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(unwrap(field.getValue())));
    } else if (result instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, unwrap(array.get(i)));
      }
    }
    return result;
  }
}
