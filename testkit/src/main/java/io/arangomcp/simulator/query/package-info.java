/** Running queries and their cursors: the bridge between the store and the AQL engine. */
@NullMarked
package io.arangomcp.simulator.query;

import org.jspecify.annotations.NullMarked;
