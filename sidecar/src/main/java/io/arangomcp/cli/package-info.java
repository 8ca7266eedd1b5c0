/** The command line, and the one place where objects are wired together. */
@NullMarked
package io.arangomcp.cli;

import org.jspecify.annotations.NullMarked;
