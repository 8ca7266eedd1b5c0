/** The words in which a tool's effect is declared. */
@NullMarked
package io.arangomcp.gate.policy;

import org.jspecify.annotations.NullMarked;
