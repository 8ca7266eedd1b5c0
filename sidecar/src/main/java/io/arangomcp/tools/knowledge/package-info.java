/** Building a knowledge graph, and retrieving from it. */
@NullMarked
package io.arangomcp.tools.knowledge;

import org.jspecify.annotations.NullMarked;
