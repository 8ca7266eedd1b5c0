/** The child JVM that runs scripts in GraalJS, and the sidecar's side of it. */
@NullMarked
package io.arangomcp.operations.worker;

import org.jspecify.annotations.NullMarked;
