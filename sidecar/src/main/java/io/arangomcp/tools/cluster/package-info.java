/** A cluster's health, shards and maintenance. */
@NullMarked
package io.arangomcp.tools.cluster;

import org.jspecify.annotations.NullMarked;
