/** The one way to ArangoDB for a call, and the one way out for what is stored there. */
@NullMarked
package io.arangomcp.access.channel;

import org.jspecify.annotations.NullMarked;
