/** Foxx services: installing and configuring them, and routing requests to them. */
@NullMarked
package io.arangomcp.simulator.foxx;

import org.jspecify.annotations.NullMarked;
