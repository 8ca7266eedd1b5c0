/** An in-memory stand-in for ArangoDB. What it does not implement answers 501. */
@NullMarked
package io.arangomcp.simulator;

import org.jspecify.annotations.NullMarked;
