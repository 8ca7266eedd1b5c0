/** Writes of data: previewed, capped, approved, and captured before and after. */
@NullMarked
package io.arangomcp.access.write;

import org.jspecify.annotations.NullMarked;
