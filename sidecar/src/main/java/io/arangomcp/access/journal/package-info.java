/** The record of committed changes, and their undo. */
@NullMarked
package io.arangomcp.access.journal;

import org.jspecify.annotations.NullMarked;
