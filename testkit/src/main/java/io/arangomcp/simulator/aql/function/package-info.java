/** AQL's built-in functions. */
@NullMarked
package io.arangomcp.simulator.aql.function;

import org.jspecify.annotations.NullMarked;
