/** The AQL manuals, and what else guides a model: instructions, prompts and the server's status. */
@NullMarked
package io.arangomcp.tools.manual;

import org.jspecify.annotations.NullMarked;
