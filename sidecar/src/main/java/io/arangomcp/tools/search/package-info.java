/** Search by meaning and by words. */
@NullMarked
package io.arangomcp.tools.search;

import org.jspecify.annotations.NullMarked;
