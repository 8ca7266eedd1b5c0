/** Databases, collections, documents and transactions, in memory. */
@NullMarked
package io.arangomcp.simulator.store;

import org.jspecify.annotations.NullMarked;
