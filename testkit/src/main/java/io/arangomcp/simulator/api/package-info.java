/** ArangoDB's HTTP endpoints, one class for each family. */
@NullMarked
package io.arangomcp.simulator.api;

import org.jspecify.annotations.NullMarked;
