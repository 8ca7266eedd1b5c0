/** Named graphs, and walks through them. */
@NullMarked
package io.arangomcp.tools.graph;

import org.jspecify.annotations.NullMarked;
