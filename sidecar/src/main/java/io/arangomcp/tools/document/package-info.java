/** Reading and writing documents, one at a time and in bulk. */
@NullMarked
package io.arangomcp.tools.document;

import org.jspecify.annotations.NullMarked;
