/** AQL's types: casts, order and arithmetic. */
@NullMarked
package io.arangomcp.simulator.aql.value;

import org.jspecify.annotations.NullMarked;
