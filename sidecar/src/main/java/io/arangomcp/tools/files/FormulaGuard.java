package io.arangomcp.tools.files;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running text as a formula, by an apostrophe in front. Text that looks
 * guarded already gets one more, so {@code strip(apply(text))} is always {@code text}.
 */
final class FormulaGuard {
  /** Spreadsheets skip leading white space, and some take the full-width signs too. */
  private static final Pattern RISKY = Pattern.compile("'*+(?:[\\t\\r\\n]|\\h*+[=+\\-@＝＋－＠])");

  private FormulaGuard() {}

  static String apply(String text) {
    return RISKY.matcher(text).lookingAt() ? "'" + text : text;
  }

  static String strip(String cell) {
    return cell.startsWith("'") && RISKY.matcher(cell).lookingAt() ? cell.substring(1) : cell;
  }
}
