/** What a coordinator says of its cluster. The data itself stays in one store. */
@NullMarked
package io.arangomcp.simulator.cluster;

import org.jspecify.annotations.NullMarked;
