/** Turns query text into the syntax tree that ArangoDB's own parser builds. */
@NullMarked
package io.arangomcp.simulator.aql.syntax;

import org.jspecify.annotations.NullMarked;
