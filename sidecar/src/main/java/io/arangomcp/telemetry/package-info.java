/** Logs, audit events, metrics and spans, and the identifiers that tie them to a request. */
@NullMarked
package io.arangomcp.telemetry;

import org.jspecify.annotations.NullMarked;
