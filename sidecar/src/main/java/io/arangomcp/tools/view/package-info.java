/** Search views, and the analyzers that they use. */
@NullMarked
package io.arangomcp.tools.view;

import org.jspecify.annotations.NullMarked;
