package io.arangomcp.telemetry;

import static java.util.Objects.requireNonNullElse;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The identifiers of one request, as they appear in logs and response headers. */
public record RequestIds(String requestId, String traceId, String spanId) {
  public static final ScopedValue<RequestIds> CURRENT = ScopedValue.newInstance();

  private static final Pattern REQUEST_ID = Pattern.compile("[A-Za-z0-9._:-]{1,128}");
  private static final Pattern TRACEPARENT =
      Pattern.compile("00-(?!0{32})([0-9a-f]{32})-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");

  /** Keeps what the caller sent where it is well formed, and makes up the rest. */
  public static RequestIds from(@Nullable String requestId, @Nullable String traceparent) {
    Matcher parent = TRACEPARENT.matcher(requireNonNullElse(traceparent, ""));
    return new RequestIds(
        requestId != null && REQUEST_ID.matcher(requestId).matches()
            ? requestId
            : randomHex() + randomHex(),
        parent.matches() ? parent.group(1) : randomHex() + randomHex(),
        randomHex());
  }

  public String traceparent() {
    return "00-" + traceId + "-" + spanId + "-01";
  }

  private static String randomHex() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
