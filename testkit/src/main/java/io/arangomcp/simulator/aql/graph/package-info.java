/** Traversals and path searches. */
@NullMarked
package io.arangomcp.simulator.aql.graph;

import org.jspecify.annotations.NullMarked;
