/** The HTTP listener and what it serves. */
@NullMarked
package io.arangomcp.transport.http;

import org.jspecify.annotations.NullMarked;
