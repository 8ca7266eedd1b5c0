/**
 * Collection schemas: which ones ArangoDB can enforce, and which fields of a document break one.
 */
@NullMarked
package io.arangomcp.access.schema;

import org.jspecify.annotations.NullMarked;
