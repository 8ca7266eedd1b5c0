package io.arangomcp.simulator.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.SimulatedError;
import java.util.HashMap;
import java.util.Map;

/** An answer, with header names in lower case. */
@SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
public record Reply(int status, Map<String, String> headers, byte[] body) {
  public static final String JSON = "application/json; charset=utf-8";

  public static Reply empty(int status) {
    return new Reply(status, Map.of(), new byte[0]);
  }

  public static Reply json(int status, JsonNode body) {
    return new Reply(status, Map.of("content-type", JSON), Json.write(body));
  }

  /** The body with {@code error} and {@code code} added. */
  public static Reply success(int status, ObjectNode body) {
    return json(status, Json.shallowCopy(body).put("error", false).put("code", status));
  }

  public static Reply ok(ObjectNode body) {
    return success(200, body);
  }

  /** A success whose value is under {@code result}. */
  public static Reply result(int status, JsonNode result) {
    return success(status, Json.object().set("result", result));
  }

  public static Reply error(SimulatedError error) {
    return error(error.status(), error);
  }

  /** For the endpoints that send an error with a status other than its usual one. */
  public static Reply error(int status, SimulatedError error) {
    return json(status, describe(error).put("code", status));
  }

  /** The error as a bulk call lists it. */
  public static ObjectNode describe(SimulatedError error) {
    return Json.object()
        .put("error", true)
        .put("errorNum", error.errorNum())
        .put("errorMessage", error.getMessage());
  }

  public Reply header(String name, String value) {
    Map<String, String> extended = new HashMap<>(headers);
    extended.put(name, value);
    return new Reply(status, extended, body);
  }
}
