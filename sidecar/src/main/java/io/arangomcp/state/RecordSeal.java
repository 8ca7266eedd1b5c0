package io.arangomcp.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.state.StateStore.Entry;
import io.arangomcp.state.StateStore.Kind;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;

/**
 * Turns records into signed documents and back.
 *
 * <p>The whole record is one ASCII text, so that no server can reorder, round or normalise what was
 * signed. The signature also covers the document's key, so a record cannot be passed off as
 * another. The fields beside the text only serve the indexes and are never believed.
 */
final class RecordSeal {
  private static final Logger LOG = Logger.getLogger(RecordSeal.class.getName());
  private static final int FORMAT = 1;

  private final String secret;

  RecordSeal(String secret) {
    this.secret = secret;
  }

  /** Ids come from callers, so they are hashed into what ArangoDB takes as a key. */
  static String key(Kind kind, String id) {
    return Texts.lowerCase(kind) + "-" + Texts.sha256(id.getBytes(UTF_8));
  }

  ObjectNode seal(Kind kind, String id, Entry entry) {
    long expiresAt = entry.expiresAt().toEpochMilli();
    String record =
        ascii(
            Json.object(
                "id", id, "owner", entry.owner(), "expiresAt", expiresAt, "value", entry.value()));
    String key = key(kind, id);
    return Json.object("_key", key, "format", FORMAT, "kind", Texts.lowerCase(kind))
        .put("owner", entry.owner())
        .put("at", entry.at())
        .put("expiresAt", expiresAt)
        .put("record", record)
        .put("signature", signature(key, record));
  }

  /** The id and the record; empty for a document of another format, secret or kind. */
  Optional<Map.Entry<String, Entry>> open(Kind kind, JsonNode document) {
    if (document.path("format").asInt() != FORMAT) {
      LOG.warning("A record in the state database is in a newer release's format, and is ignored.");
      return Optional.empty();
    }
    String key = document.path("_key").asText();
    String text = document.path("record").asText();
    if (!key.startsWith(Texts.lowerCase(kind) + "-")
        || !Texts.isSameSecret(document.path("signature").asText(), signature(key, text))) {
      LOG.warning(
          "A record in the state database has a wrong signature, and is ignored. Do all replicas have the same MCP_STATE_SECRET?");
      return Optional.empty();
    }
    JsonNode record = Json.parse(text);
    return Optional.of(
        Map.entry(
            record.path("id").asText(),
            new Entry(
                record.path("owner").asText(),
                (ObjectNode) record.path("value"),
                Instant.ofEpochMilli(record.path("expiresAt").asLong()))));
  }

  private String signature(String key, String record) {
    return Texts.hmac(secret, FORMAT + "\n" + key + "\n" + record);
  }

  private static String ascii(JsonNode json) {
    try {
      return Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
