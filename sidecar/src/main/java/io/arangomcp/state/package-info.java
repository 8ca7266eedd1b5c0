/** What the sidecar must remember between calls, kept apart from the user's databases. */
@NullMarked
package io.arangomcp.state;

import org.jspecify.annotations.NullMarked;
