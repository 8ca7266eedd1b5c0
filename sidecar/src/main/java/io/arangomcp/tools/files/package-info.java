/** Documents out to files and in from them, below one folder. */
@NullMarked
package io.arangomcp.tools.files;

import org.jspecify.annotations.NullMarked;
