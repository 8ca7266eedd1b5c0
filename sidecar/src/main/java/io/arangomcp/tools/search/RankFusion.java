package io.arangomcp.tools.search;

import io.arangomcp.operations.BuiltIn;
import java.util.regex.Pattern;

/**
 * The one rank fusion, for searches that are a single query. Its AQL is written and explained in
 * {@code operations/retrieve.js}, since an operation is one file and is never sent code.
 */
public final class RankFusion {
  /** AQL that sets {@code fused} from {@code legs}. */
  public static final String AQL =
      Pattern.compile("const FUSION = `([^`$]+)`;")
          .matcher(BuiltIn.RETRIEVE.script().source())
          .results()
          .findFirst()
          .orElseThrow()
          .group(1);

  private RankFusion() {}
}
