/** JavaScript that is written once and runs in Foxx or in the sidecar's worker. */
@NullMarked
package io.arangomcp.operations;

import org.jspecify.annotations.NullMarked;
