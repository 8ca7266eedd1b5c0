/** The operator's access rules: their file, and what they leave each actor. */
@NullMarked
package io.arangomcp.access.rules;

import org.jspecify.annotations.NullMarked;
