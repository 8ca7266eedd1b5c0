package io.arangomcp.simulator.auth;

import io.arangomcp.simulator.ErrorCode;
import java.util.Locale;
import java.util.stream.Stream;

/** An access level, in rising order. */
public enum Grant {
  NONE,
  RO,
  RW;

  public static Grant of(String text) {
    return Stream.of(values())
        .filter(grant -> grant.text().equals(text))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.BAD_PARAMETER.withMessage("expecting access type 'rw', 'ro' or 'none'"));
  }

  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean allows(Grant needed) {
    return compareTo(needed) >= 0;
  }
}
