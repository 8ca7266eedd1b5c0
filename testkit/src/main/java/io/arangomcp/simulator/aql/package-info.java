/** The AQL engine's front door, and what it needs of a database. */
@NullMarked
package io.arangomcp.simulator.aql;

import org.jspecify.annotations.NullMarked;
