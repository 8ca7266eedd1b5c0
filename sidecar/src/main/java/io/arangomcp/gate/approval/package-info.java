/** Asking a person: with a token, in their client, or in the console. */
@NullMarked
package io.arangomcp.gate.approval;

import org.jspecify.annotations.NullMarked;
