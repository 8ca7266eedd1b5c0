/** Test equipment: backends for the integration suite, and sample data. */
@NullMarked
package io.arangomcp.testkit;

import org.jspecify.annotations.NullMarked;
