/** The operators' page: approvals, recent changes and the state of things. */
@NullMarked
package io.arangomcp.console;

import org.jspecify.annotations.NullMarked;
