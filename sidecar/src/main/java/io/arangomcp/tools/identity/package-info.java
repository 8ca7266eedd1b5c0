/** ArangoDB's users and their grants. */
@NullMarked
package io.arangomcp.tools.identity;

import org.jspecify.annotations.NullMarked;
