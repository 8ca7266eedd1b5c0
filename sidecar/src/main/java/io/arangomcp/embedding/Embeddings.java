package io.arangomcp.embedding;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;

/**
 * Vectors of one dimension, none of them all zeros, in the order of their texts.
 *
 * @param model the model that was asked for
 */
public record Embeddings(String model, List<ArrayNode> vectors) {
  public ArrayNode first() {
    return vectors.getFirst();
  }

  public int dimension() {
    return first().size();
  }
}
