/** What tools of several categories share. */
@NullMarked
package io.arangomcp.tools;

import org.jspecify.annotations.NullMarked;
