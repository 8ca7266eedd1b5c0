/** Reviewed transactions that callers run by name: ours, and an operator's own. */
@NullMarked
package io.arangomcp.operations.named;

import org.jspecify.annotations.NullMarked;
