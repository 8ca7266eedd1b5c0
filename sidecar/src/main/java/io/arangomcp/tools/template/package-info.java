/** Parameterised AQL: the operator's, the built-in and the saved, and the tools around them. */
@NullMarked
package io.arangomcp.tools.template;

import org.jspecify.annotations.NullMarked;
