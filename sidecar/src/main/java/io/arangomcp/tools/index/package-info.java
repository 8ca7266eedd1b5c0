/** A collection's indexes. */
@NullMarked
package io.arangomcp.tools.index;

import org.jspecify.annotations.NullMarked;
