/** Deploys Foxx services: ours, and an operator's own. */
@NullMarked
package io.arangomcp.operations.foxx;

import org.jspecify.annotations.NullMarked;
