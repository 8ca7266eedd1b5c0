package io.arangomcp.simulator.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arangomcp.simulator.ErrorCode;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** What ArangoDB accepts as a name, with extended names on, and as a document key. */
public final class Names {
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9_\\-.@()+,=;$!*'%:]{1,254}");
  private static final Pattern EXTENDED =
      Pattern.compile("[^0-9._ /\\x00-\\x1f]([^/\\x00-\\x1f]*[^ /\\x00-\\x1f])?");

  private Names() {}

  public static boolean isKey(String text) {
    return KEY.matcher(text).matches();
  }

  /** Whether the text has the form {@code collection/key}. */
  public static boolean isDocumentId(String text) {
    int slash = text.indexOf('/');
    return slash > 0 && isKey(text.substring(slash + 1));
  }

  /** Whether the text is legal for a collection, view or index. */
  static boolean isName(String text) {
    return EXTENDED.matcher(text).matches()
        && text.getBytes(UTF_8).length <= 256
        && Normalizer.isNormalized(text, Normalizer.Form.NFC);
  }

  static boolean isDatabaseName(String text) {
    return isName(text) && !text.contains(":") && text.getBytes(UTF_8).length <= 128;
  }

  static void requireDataSourceName(String kind, String name, boolean system) {
    boolean legal =
        (system && name.startsWith("_")) ? isName("x" + name.substring(1)) : isName(name);
    if (!legal || name.contains(":")) {
      throw ErrorCode.ILLEGAL_NAME.withDetail(kind + " name invalid");
    }
  }
}
