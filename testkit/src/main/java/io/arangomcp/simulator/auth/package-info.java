/** Users, their grants, and logging in. */
@NullMarked
package io.arangomcp.simulator.auth;

import org.jspecify.annotations.NullMarked;
