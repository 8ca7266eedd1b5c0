/** What a database holds, inferred from samples. */
@NullMarked
package io.arangomcp.tools.schema;

import org.jspecify.annotations.NullMarked;
