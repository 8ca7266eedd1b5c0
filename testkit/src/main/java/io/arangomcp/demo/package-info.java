/** The tour behind {@code bin/demo}. It knows the product only as a program to start. */
@NullMarked
package io.arangomcp.demo;

import org.jspecify.annotations.NullMarked;
