package io.arangomcp.simulator.aql.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.arangomcp.simulator.ErrorCode;
import io.arangomcp.simulator.aql.value.Values;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Hashes, encodings, JSON text, IP addresses and random tokens. */
final class EncodingFunctions {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final Pattern IPV4 =
      Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}");
  private static final Pattern LONE_DECIMAL = Pattern.compile("\\s*(-?)(\\d+)\\.(\\d+)");
  private static final String TOKEN_ALPHABET =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

  private EncodingFunctions() {}

  static void addTo(Functions table) {
    table.add("MD5 SHA1 SHA256 SHA512", 1, 1, EncodingFunctions::digest);
    table.add(
        "CRC32",
        1,
        1,
        call -> {
          CRC32C checksum = new CRC32C();
          checksum.update(call.text(0).getBytes(UTF_8));
          return Values.of("%X".formatted(checksum.getValue()));
        });
    table.add(
        "FNV64",
        1,
        1,
        call -> {
          long hash = 0xcbf29ce484222325L;
          for (byte octet : bytes(call)) {
            hash = (hash ^ Byte.toUnsignedLong(octet)) * 0x100000001b3L;
          }
          return Values.of("%X".formatted(hash));
        });
    table.add(
        "TO_BASE64", 1, 1, call -> Values.of(Base64.getEncoder().encodeToString(bytes(call))));
    table.add("TO_HEX", 1, 1, call -> Values.of(HexFormat.of().formatHex(bytes(call))));
    table.add(
        "TO_CHAR",
        1,
        1,
        call -> {
          if (!call.get(0).isNumber() || !Character.isValidCodePoint(call.integer(0))) {
            throw call.reject();
          }
          return Values.of(Character.toString(call.integer(0)));
        });
    table.add(
        "ENCODE_URI_COMPONENT",
        1,
        1,
        call ->
            Values.of(
                URLEncoder.encode(call.text(0), UTF_8)
                    .replace("+", "%20")
                    .replace("%21", "!")
                    .replace("%27", "'")
                    .replace("%28", "(")
                    .replace("%29", ")")
                    .replace("%7E", "~")));
    table.add("JSON_STRINGIFY", 1, 1, call -> Values.of(Values.json(call.get(0))));
    table.add(
        "JSON_PARSE",
        1,
        1,
        call -> {
          try {
            JsonNode parsed = JSON.readTree(call.string(0));
            Matcher decimal = LONE_DECIMAL.matcher(call.string(0));
            return decimal.matches() ? summed(decimal) : Values.orNull(parsed);
          } catch (JsonProcessingException _) {
            throw call.reject();
          }
        });
    table.add("IS_IPV4", 1, 1, call -> Values.of(isAddress(call.get(0))));
    table.add(
        "IPV4_TO_NUMBER",
        1,
        1,
        call ->
            Values.of(
                Stream.of(call.require(0, EncodingFunctions::isAddress).asText().split("\\.", -1))
                    .mapToLong(Long::parseLong)
                    .reduce(0, (high, low) -> high << 8 | low)));
    table.add(
        "IPV4_FROM_NUMBER",
        1,
        1,
        call -> {
          long address =
              call.require(0, value -> value.isNumber() && value.asLong() >> 32 == 0).asLong();
          return Values.of(
              "%d.%d.%d.%d"
                  .formatted(
                      address >> 24, address >> 16 & 255, address >> 8 & 255, address & 255));
        });
    table.add("UUID", 0, 0, _ -> Values.of(UUID.randomUUID().toString()));
    table.add(
        "RANDOM_TOKEN",
        1,
        1,
        call -> {
          if (call.integer(0) < 0 || call.integer(0) > 65_536) {
            throw ErrorCode.QUERY_FUNCTION_ARGUMENT_TYPE_MISMATCH.error(call.name());
          }
          return Values.of(
              ThreadLocalRandom.current()
                  .ints(call.integer(0), 0, TOKEN_ALPHABET.length())
                  .mapToObj(i -> TOKEN_ALPHABET.substring(i, i + 1))
                  .collect(Collectors.joining()));
        });
  }

  private static boolean isAddress(JsonNode value) {
    return IPV4.matcher(value.asText()).matches();
  }

  private static byte[] bytes(Call call) {
    return call.text(0).getBytes(UTF_8);
  }

  private static JsonNode digest(Call call) {
    try {
      return Values.of(
          HexFormat.of()
              .formatHex(
                  MessageDigest.getInstance(call.name().replace("SHA", "SHA-"))
                      .digest(bytes(call))));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** VelocyPack's {@code Parser::parseNumber} is inexact for a decimal that ends its input. */
  private static JsonNode summed(Matcher decimal) {
    double fraction = 0;
    double place = 0.1;
    for (int digit : decimal.group(3).chars().toArray()) {
      fraction += place * (digit - '0');
      place /= 10;
    }
    double size = Double.parseDouble(decimal.group(2)) + fraction;
    return Values.of(decimal.group(1).isEmpty() ? size : -size);
  }
}
