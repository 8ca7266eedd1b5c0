/** Settings: declared once, read from flags, the environment and files, and parsed at start-up. */
@NullMarked
package io.arangomcp.config;

import org.jspecify.annotations.NullMarked;
