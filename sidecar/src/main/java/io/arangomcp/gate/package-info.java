/** How a tool is declared, and the steps that every call passes on its way to the database. */
@NullMarked
package io.arangomcp.gate;

import org.jspecify.annotations.NullMarked;
