package io.arangomcp.operations.check;

import io.arangomcp.common.Texts;

/** What a script is held to. Callers see {@link #wireName()}, so a name never changes. */
public enum Rule {
  SIZE,
  NESTING,
  SYNTAX,
  SINGLE_FUNCTION,
  EXPORTS,
  SYNCHRONOUS,
  MODULES,
  DYNAMIC_CODE,
  HOST_GLOBALS,
  DATA_DEFINITION,
  UNSUPPORTED_API,
  SKIPPED_VALIDATION,
  ROUNDED_INTEGER,
  UNDECLARED_COLLECTION,
  AQL_SYNTAX,
  IRREVERSIBLE;

  public String wireName() {
    return Texts.lowerCase(this).replace('_', '-');
  }
}
