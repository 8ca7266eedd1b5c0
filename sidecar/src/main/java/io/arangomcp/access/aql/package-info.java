/** AQL: the guard that every query passes, and results a page at a time. */
@NullMarked
package io.arangomcp.access.aql;

import org.jspecify.annotations.NullMarked;
