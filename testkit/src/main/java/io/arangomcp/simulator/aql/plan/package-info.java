/**
 * Chooses indexes, and describes a query as an execution plan. Plans have ArangoDB's shape, not its
 * costs.
 */
@NullMarked
package io.arangomcp.simulator.aql.plan;

import org.jspecify.annotations.NullMarked;
