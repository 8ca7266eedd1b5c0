package io.arangomcp.arango;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An ArangoDB release, which decides what the server can do. */
public record ServerVersion(String text, int major, int minor, int patch) {
  private static final Pattern NUMBERS =
      Pattern.compile("(\\d{1,4})\\.(\\d{1,4})(?:\\.(\\d{1,4}))?");

  /**
   * With {@code --server.harden}, 3.x tells only administrators its version; 4 tells everyone. The
   * latest 3.12 is assumed, and an older server refuses for itself what it cannot do.
   */
  public static final ServerVersion HIDDEN = new ServerVersion("3.x", 3, 12, Integer.MAX_VALUE);

  static ServerVersion parse(String text) {
    Matcher numbers = NUMBERS.matcher(text);
    if (!numbers.lookingAt()) {
      return HIDDEN;
    }
    return new ServerVersion(
        text,
        Integer.parseInt(numbers.group(1)),
        Integer.parseInt(numbers.group(2)),
        Integer.parseInt(requireNonNullElse(numbers.group(3), "0")));
  }

  public boolean atLeast(int wantedMajor, int wantedMinor, int wantedPatch) {
    int[] wanted = {wantedMajor, wantedMinor, wantedPatch};
    return Arrays.compare(new int[] {major, minor, patch}, wanted) >= 0;
  }

  /** Whether Foxx, JavaScript transactions and user functions exist; ArangoDB 4 has none. */
  public boolean hasJavaScript() {
    return major < 4;
  }
}
