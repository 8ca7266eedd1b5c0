/** Tools for transactions. */
@NullMarked
package io.arangomcp.tools.transaction;

import org.jspecify.annotations.NullMarked;
