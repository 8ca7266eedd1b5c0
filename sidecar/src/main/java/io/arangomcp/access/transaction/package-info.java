/** Stream transactions that stay open from one call to the next. */
@NullMarked
package io.arangomcp.access.transaction;

import org.jspecify.annotations.NullMarked;
