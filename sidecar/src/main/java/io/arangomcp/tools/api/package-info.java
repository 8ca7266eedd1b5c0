/** Search, describe and execute: one catalogue of tools, saved work and ArangoDB's HTTP API. */
@NullMarked
package io.arangomcp.tools.api;

import org.jspecify.annotations.NullMarked;
