package io.arangomcp.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;

/** What a call would change, or why that cannot be said beforehand. */
public sealed interface Preview {
  /**
   * @param shown the counts, the {@code sample} of documents and, for a drop or truncate, what it
   *     {@code would_lose}; all of it is for the caller's eyes
   * @param revisions the present revision of each known document that would be updated or removed
   * @param binding small, and fit to be stored. A run under {@link WriteTerms#matching} this aborts
   *     unless it changes those revisions, and as many other documents.
   */
  record Of(ObjectNode shown, Map<String, String> revisions, JsonNode binding) implements Preview {}

  /**
   * @param reason completes "there is no preview, because ..."
   */
  record None(String reason) implements Preview {}
}
