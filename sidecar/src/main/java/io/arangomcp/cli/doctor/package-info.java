/** The checks behind {@code doctor}. */
@NullMarked
package io.arangomcp.cli.doctor;

import org.jspecify.annotations.NullMarked;
