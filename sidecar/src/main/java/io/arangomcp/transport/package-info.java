/** MCP's JSON-RPC, in every protocol version, and over stdio. */
@NullMarked
package io.arangomcp.transport;

import org.jspecify.annotations.NullMarked;
