/** Requests, replies, routing and the listener. */
@NullMarked
package io.arangomcp.simulator.http;

import org.jspecify.annotations.NullMarked;
