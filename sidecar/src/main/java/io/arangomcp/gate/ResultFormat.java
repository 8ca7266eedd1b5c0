package io.arangomcp.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import io.arangomcp.common.Verbatim;
import io.arangomcp.common.WrittenJson;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Writes an outcome as the configured result contract has it. */
public final class ResultFormat {
  /** From this day the legacy contract is refused at start-up. */
  private static final LocalDate LEGACY_ENDS = LocalDate.of(2027, 2, 1);

  private static final String VERSION = "3.0";
  private static final byte[] BEFORE_DATA =
      ("{\"contractVersion\":\"" + VERSION + "\",\"status\":\"success\",\"data\":").getBytes(UTF_8);
  private static final byte[] BEFORE_META = ",\"error\":null,\"meta\":".getBytes(UTF_8);
  private static final byte[] AFTER_META = {'}'};

  private final boolean legacy;

  public ResultFormat(Settings settings, Clock clock) {
    legacy = settings.get(PolicySettings.RESULT_CONTRACT) == PolicySettings.ResultContract.LEGACY;
    if (legacy && !LocalDate.now(clock).isBefore(LEGACY_ENDS)) {
      throw new SettingsException(
          "MCP_RESULT_CONTRACT=legacy ended on "
              + LEGACY_ENDS
              + ". Use v3, where the same result stands under data.");
    }
  }

  /** The JSON Schema of every result, if the contract has one. */
  Optional<JsonNode> schema() {
    ObjectNode fields =
        Json.object(
            "contractVersion",
            Json.object("type", "string"),
            "status",
            Json.object("enum", List.of("success", "error")),
            "data",
            Json.object(),
            "error",
            Json.object(),
            "meta",
            Json.object("type", "object"));
    return legacy
        ? Optional.empty()
        : Optional.of(
            Json.object(
                "type",
                "object",
                "properties",
                fields,
                "required",
                List.of("contractVersion", "status", "data", "error", "meta")));
  }

  /** MCP's result of a tool call. The structured part is JSON that is already written out. */
  public ObjectNode toolResult(Outcome outcome) {
    byte[] text = utf8(outcome);
    ObjectNode result =
        Json.object("content", List.of(Json.object("type", "text", "text", Verbatim.text(text))));
    if (!(outcome instanceof Outcome.Unavailable)) {
      result.set("structuredContent", Verbatim.value(text, 0, text.length));
    }
    return result.put("isError", !(outcome instanceof Outcome.Success));
  }

  /** Compact JSON, but for a tool that is not available. */
  public String text(Outcome outcome) {
    return new String(utf8(outcome), UTF_8);
  }

  private byte[] utf8(Outcome outcome) {
    return switch (outcome) {
      case Outcome.Success success -> legacy ? success.json().bytes() : envelope(success);
      case Outcome.Failed failed -> Json.bytes(legacy ? details(failed) : envelope(failed));
      case Outcome.Unavailable unavailable -> unavailable.message().getBytes(UTF_8);
    };
  }

  /** The data may be megabytes that are already written out, so it is copied just once. */
  private static byte[] envelope(Outcome.Success success) {
    byte[] afterData = new WrittenJson(success.meta()).between(BEFORE_META, AFTER_META);
    return success.json().between(BEFORE_DATA, afterData);
  }

  private static ObjectNode envelope(Outcome.Failed failed) {
    Failure failure = failed.failure();
    ObjectNode meta = failed.meta().deepCopy();
    if (failure.details().has("limit")) {
      meta.withObjectProperty("policy").set("limit", failure.details().get("limit"));
    }
    if (failure.wireCode().startsWith("confirmation")) {
      meta.withObjectProperty("policy")
          .set(
              "confirmation",
              Json.object("required", true, "verified", false, "code", failure.wireCode()));
    }
    return Json.object(
        "contractVersion",
        VERSION,
        "status",
        "error",
        "data",
        null,
        "error",
        Json.object(
            "code",
            failure.wireCode(),
            "message",
            failure.getMessage(),
            "details",
            details(failed)),
        "meta",
        meta);
  }

  private static ObjectNode details(Outcome.Failed failed) {
    Failure failure = failed.failure();
    ObjectNode details = Json.object("error", failure.getMessage());
    if (failure.code() == FailureCode.ARANGO) {
      details.put("error_code", failure.errorNumber());
    } else if (failure.code() != FailureCode.TOOL_ERROR) {
      details.put("error_code", failure.wireCode());
    }
    details.setAll(failure.details());
    return failed.wrapped() ? Json.object("result", details) : details;
  }
}
