/** Tools that parse, explain and run AQL. */
@NullMarked
package io.arangomcp.tools.aql;

import org.jspecify.annotations.NullMarked;
