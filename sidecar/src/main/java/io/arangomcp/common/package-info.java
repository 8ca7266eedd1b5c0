/** What every layer shares: JSON, the one exception type, and deadlines. */
@NullMarked
package io.arangomcp.common;

import org.jspecify.annotations.NullMarked;
