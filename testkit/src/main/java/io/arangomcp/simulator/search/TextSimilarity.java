package io.arangomcp.simulator.search;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Wildcards, edit distance and n-gram similarity. */
public final class TextSimilarity {
  private static final Pattern WILDCARD_PART = Pattern.compile("\\\\[%_\\\\]|%+|.", Pattern.DOTALL);

  private TextSimilarity() {}

  /** The regular expression for a LIKE pattern. */
  public static Pattern wildcard(String pattern, int flags) {
    String regex =
        WILDCARD_PART
            .matcher(pattern)
            .results()
            .map(
                match -> {
                  String part = match.group();
                  return switch (part.charAt(0)) {
                    case '%' -> ".*";
                    case '_' -> ".";
                    case '\\' -> Pattern.quote(part.substring(part.length() - 1));
                    default -> Pattern.quote(part);
                  };
                })
            .collect(Collectors.joining());
    return Pattern.compile(regex, flags | Pattern.DOTALL);
  }

  public static int editDistance(String first, String second, boolean transpositions) {
    int[] a = first.codePoints().toArray();
    int[] b = second.codePoints().toArray();
    int[][] cost = new int[a.length + 1][b.length + 1];
    for (int i = 0; i <= a.length; i++) {
      for (int j = 0; j <= b.length; j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        cost[i][j] =
            Math.min(
                Math.min(cost[i - 1][j], cost[i][j - 1]) + 1,
                cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
        if (transpositions && i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length][b.length];
  }

  public static List<String> ngrams(String text, int size) {
    int[] points = text.codePoints().toArray();
    return IntStream.rangeClosed(0, points.length - size)
        .mapToObj(start -> new String(points, start, size))
        .toList();
  }

  /** The longest common subsequence, as a share of the target. */
  public static float sharedSequence(List<String> input, List<String> target) {
    int[] longest = new int[target.size() + 1];
    for (String term : input) {
      int[] previous = longest.clone();
      for (int j = 0; j < target.size(); j++) {
        longest[j + 1] =
            term.equals(target.get(j)) ? previous[j] + 1 : Math.max(previous[j + 1], longest[j]);
      }
    }
    return target.isEmpty() ? 0 : (float) longest[target.size()] / target.size();
  }
}
