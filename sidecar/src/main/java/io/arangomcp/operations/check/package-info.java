/** Finds, without running it, what a script must not do. */
@NullMarked
package io.arangomcp.operations.check;

import org.jspecify.annotations.NullMarked;
