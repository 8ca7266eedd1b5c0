/** Tools that keep a database in good order. */
@NullMarked
package io.arangomcp.tools.maintenance;

import org.jspecify.annotations.NullMarked;
