/** Listing, creating and dropping databases. */
@NullMarked
package io.arangomcp.tools.database;

import org.jspecify.annotations.NullMarked;
