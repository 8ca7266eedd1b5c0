package io.arangomcp.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** What a command left behind. */
public record CommandResult(int status, String out, String err) {
  /** The output of a command that succeeded. */
  public String ok() {
    assertThat(status).as("%s%s", out, err).isZero();
    return out;
  }
}
