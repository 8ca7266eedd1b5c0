/** Runs a checked syntax tree, pulling one row at a time through its statements. */
@NullMarked
package io.arangomcp.simulator.aql.run;

import org.jspecify.annotations.NullMarked;
