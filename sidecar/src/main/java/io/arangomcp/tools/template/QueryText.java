package io.arangomcp.tools.template;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a template's AQL shows without a database, which listing tools may not need.
 *
 * <p>It only chooses the class that a template runs under. ArangoDB's parse still judges each run,
 * so a write that is missed here is refused, never let through.
 *
 * @param bindNames the keys of its bind variables, where a collection's starts with {@code @}
 * @param mayWrite whether it modifies data or calls code that could
 */
record QueryText(String aql, Set<String> bindNames, boolean mayWrite) {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          //[^\\r\\n]*+ | /\\*.*?(?:\\*/|\\z)
          | (?<quote>["'`´]) (?:\\\\.|(?!\\k<quote>).)*+ \\k<quote>?
          | @(?<bind>@?\\w++)
          | (?<write>(?:INSERT|UPDATE|REPLACE|REMOVE|UPSERT)\\b | (?:CALL|CALL_GREENSPUN|APPLY|V8)\\s*+\\( | ::)
          | \\w++
          """,
          Pattern.COMMENTS | Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

  static QueryText of(String aql) {
    Set<String> bindNames = new LinkedHashSet<>();
    boolean mayWrite = false;
    for (Matcher token = TOKEN.matcher(aql); token.find(); ) {
      if (token.group("bind") != null) {
        bindNames.add(token.group("bind"));
      }
      mayWrite |= token.group("write") != null;
    }
    return new QueryText(aql, bindNames, mayWrite);
  }

  /** The parameter that a bind variable takes its value from. */
  static String parameterOf(String bindName) {
    return bindName.startsWith("@") ? bindName.substring(1) : bindName;
  }

  boolean uses(String parameter) {
    return bindNames.contains(parameter) || usesAsCollection(parameter);
  }

  boolean usesAsCollection(String parameter) {
    return bindNames.contains("@" + parameter);
  }
}
