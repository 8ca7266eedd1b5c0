/** The client of an embeddings endpoint. */
@NullMarked
package io.arangomcp.embedding;

import org.jspecify.annotations.NullMarked;
