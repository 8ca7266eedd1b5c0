package io.arangomcp.access.aql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Splits AQL into words, quoted texts, bind variables and signs. ArangoDB's tree has no positions,
 * so this is how a place in the text is found. It proves nothing: whatever is built on it is parsed
 * by ArangoDB afterwards.
 */
public final class AqlTokens {
  /**
   * @param depth how many brackets are open round it
   */
  public record Token(String text, int start, int depth) {
    public boolean is(String... keywords) {
      return Stream.of(keywords).anyMatch(text::equalsIgnoreCase);
    }

    public int end() {
      return start + text.length();
    }
  }

  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<comment>//[^\\r\\n]*+ | /\\*.*?(?:\\*/|\\z))
          | (?<quote>["'`´]) (?:\\\\.|(?!\\k<quote>).)*+ \\k<quote>?
          | @{0,2}[\\w$]++ | :: | \\S
          """,
          Pattern.COMMENTS | Pattern.DOTALL);

  private AqlTokens() {}

  public static List<Token> of(String aql) {
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    for (Matcher found = TOKEN.matcher(aql); found.find(); ) {
      if (found.group("comment") == null) {
        String text = found.group();
        depth -= ")]}".contains(text) ? 1 : 0;
        tokens.add(new Token(text, found.start(), depth));
        depth += "([{".contains(text) ? 1 : 0;
      }
    }
    return tokens;
  }
}
