/**
 * A tool's arguments: declared as a record, shown as JSON Schema, and checked against what a client
 * sent.
 */
@NullMarked
package io.arangomcp.gate.arguments;

import org.jspecify.annotations.NullMarked;
