/** The database as one caller may use it: the only road from a tool to ArangoDB. */
@NullMarked
package io.arangomcp.access;

import org.jspecify.annotations.NullMarked;
