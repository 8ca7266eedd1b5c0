/** How a tool is declared, who has it, and what it is given to work with. */
@NullMarked
package io.arangomcp.gate.tool;

import org.jspecify.annotations.NullMarked;
