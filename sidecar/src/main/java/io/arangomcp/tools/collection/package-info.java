/** Tools for collections. */
@NullMarked
package io.arangomcp.tools.collection;

import org.jspecify.annotations.NullMarked;
