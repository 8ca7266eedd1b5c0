package io.arangomcp.arango;

import static java.util.Objects.requireNonNullElse;

import io.arangomcp.common.Failure;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An ArangoDB release, which decides what the server can do. */
public record ServerVersion(String text, int major, int minor, int patch) {
  private static final Pattern NUMBERS =
      Pattern.compile("(\\d{1,4})\\.(\\d{1,4})(?:\\.(\\d{1,4}))?");

  static ServerVersion parse(String text) {
    Matcher numbers = NUMBERS.matcher(text);
    if (!numbers.lookingAt()) {
      throw Failure.ofTool(
          "ArangoDB did not say its version to this user; a hardened server tells only administrators.");
    }
    return new ServerVersion(
        text,
        Integer.parseInt(numbers.group(1)),
        Integer.parseInt(numbers.group(2)),
        Integer.parseInt(requireNonNullElse(numbers.group(3), "0")));
  }

  public boolean atLeast(int wantedMajor, int wantedMinor, int wantedPatch) {
    return Arrays.compare(
            new int[] {major, minor, patch}, new int[] {wantedMajor, wantedMinor, wantedPatch})
        >= 0;
  }

  /** Whether Foxx, JavaScript transactions and user functions exist; ArangoDB 4 has none. */
  public boolean hasJavaScript() {
    return major < 4;
  }
}
