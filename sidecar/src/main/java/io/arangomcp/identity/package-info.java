/** Who is calling. */
@NullMarked
package io.arangomcp.identity;

import org.jspecify.annotations.NullMarked;
