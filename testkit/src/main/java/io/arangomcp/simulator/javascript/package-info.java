/**
 * Server-side JavaScript, as ArangoDB 3.12 runs it in V8. The modules that scripts see are
 * resources beside this package.
 */
@NullMarked
package io.arangomcp.simulator.javascript;

import org.jspecify.annotations.NullMarked;
