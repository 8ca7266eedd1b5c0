/** The shared memory: solved problems and drift alerts that assistants keep for each other. */
@NullMarked
package io.arangomcp.tools.memory;

import org.jspecify.annotations.NullMarked;
