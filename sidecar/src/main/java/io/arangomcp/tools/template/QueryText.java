package io.arangomcp.tools.template;

import io.arangomcp.access.aql.AqlTokens;
import java.util.LinkedHashSet;
import java.util.Set;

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
  static QueryText of(String aql) {
    Set<String> bindNames = new LinkedHashSet<>();
    boolean mayWrite = false;
    boolean afterCaller = false;
    for (AqlTokens.Token token : AqlTokens.of(aql)) {
      if (token.text().matches("@@?\\w+")) {
        bindNames.add(token.text().substring(1));
      }
      mayWrite |=
          token.is("INSERT", "UPDATE", "REPLACE", "REMOVE", "UPSERT", "::")
              || (afterCaller && token.is("("));
      afterCaller = token.is("CALL", "CALL_GREENSPUN", "APPLY", "V8");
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
