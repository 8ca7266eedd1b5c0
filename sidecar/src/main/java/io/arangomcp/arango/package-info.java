/**
 * Talking to ArangoDB: connections, failover, errors and cursors. Only this package knows the
 * driver.
 */
@NullMarked
package io.arangomcp.arango;

import org.jspecify.annotations.NullMarked;
