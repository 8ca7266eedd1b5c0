/** Failures on demand. */
@NullMarked
package io.arangomcp.simulator.faults;

import org.jspecify.annotations.NullMarked;
