package io.arangomcp.transport;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import java.io.IOException;

/** Reads one JSON-RPC message, or a batch, from its bytes, and makes those that we send unasked. */
public final class Messages {
  public static final int MAX_BYTES = 4 * 1024 * 1024;

  private Messages() {}

  static ObjectNode notification(String method, JsonNode params) {
    return Json.object("jsonrpc", "2.0", "method", method, "params", params);
  }

  /**
   * @throws Unreadable if a message may not have so many bytes
   */
  public static void requireSize(long bytes) {
    if (bytes > MAX_BYTES) {
      String fault = "A message may have " + MAX_BYTES + " bytes, and this has more.";
      throw new Unreadable(RpcError.INVALID_REQUEST, fault, MissingNode.getInstance());
    }
  }

  /**
   * @throws Unreadable with the response that says why
   */
  public static JsonNode parse(byte[] bytes) {
    try {
      JsonNode message = Json.parseInput(bytes);
      if (message.isMissingNode()) {
        throw new Unreadable(RpcError.PARSE_ERROR, "Parse error: the message is empty.", message);
      }
      return message;
    } catch (JsonProcessingException e) {
      JsonNode id = idOf(bytes);
      int code = id.isMissingNode() ? RpcError.PARSE_ERROR : RpcError.INVALID_REQUEST;
      throw new Unreadable(code, "Unreadable message: " + Json.complaint(e), id);
    }
  }

  /**
   * A message refused for a repeated key or its depth is still JSON, and its sender waits for an
   * answer to its id.
   */
  private static JsonNode idOf(byte[] bytes) {
    try {
      var lenient = Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
      return lenient.readTree(bytes).path("id");
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  /** The bytes were not a usable message. */
  public static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ObjectNode response;

    Unreadable(int code, String fault, JsonNode id) {
      super(null, null, false, false);
      response = new RpcError(code, fault).response(id);
    }

    public ObjectNode response() {
      return response;
    }
  }
}
