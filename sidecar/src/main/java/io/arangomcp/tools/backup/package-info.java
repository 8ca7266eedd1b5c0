/** Hot backups. */
@NullMarked
package io.arangomcp.tools.backup;

import org.jspecify.annotations.NullMarked;
