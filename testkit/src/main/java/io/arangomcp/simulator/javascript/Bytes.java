package io.arangomcp.simulator.javascript;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.SimulatedError;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Bytes and text as they cross between scripts and native code. */
public final class Bytes {
  private Bytes() {}

  /**
   * Takes {@code {bytes}} from a Buffer as they are, and normalises the {@code {text}} of a string.
   */
  public static byte[] of(JsonNode value) {
    return value.has("bytes")
        ? fromArray(value.path("bytes"))
        : Normalizer.normalize(value.path("text").asText(), Normalizer.Form.NFC).getBytes(UTF_8);
  }

  static byte[] fromArray(JsonNode numbers) {
    byte[] bytes = new byte[numbers.size()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) numbers.get(i).asInt();
    }
    return bytes;
  }

  static List<Integer> toList(byte[] bytes) {
    return IntStream.range(0, bytes.length).mapToObj(i -> Byte.toUnsignedInt(bytes[i])).toList();
  }

  static byte[] encode(String text, String encoding) {
    try {
      return switch (encoding) {
        case "utf8", "utf-8" -> text.getBytes(UTF_8);
        case "latin1", "binary", "ascii" -> text.getBytes(StandardCharsets.ISO_8859_1);
        case "hex" -> HexFormat.of().parseHex(text);
        case "base64" -> Base64.getMimeDecoder().decode(text);
        default -> throw SimulatedError.notImplemented("the encoding " + encoding);
      };
    } catch (IllegalArgumentException e) {
      throw SimulatedError.notImplemented("malformed " + encoding + " in a Buffer");
    }
  }

  static String decode(byte[] bytes, String encoding) {
    return switch (encoding) {
      case "utf8", "utf-8" -> new String(bytes, UTF_8);
      case "latin1", "binary", "ascii" -> new String(bytes, StandardCharsets.ISO_8859_1);
      case "hex" -> HexFormat.of().formatHex(bytes);
      case "base64" -> Base64.getEncoder().encodeToString(bytes);
      default -> throw SimulatedError.notImplemented("the encoding " + encoding);
    };
  }
}
