package io.arangomcp.tools.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.rules.CollectionName;
import java.util.ArrayList;
import java.util.List;

/** The plainest text search: any word of a text, in any of some fields. */
public final class WordSearch {
  private WordSearch() {}

  /**
   * AQL that sets {@code worded} to the best {@code @candidates} for the words of {@code @text} in
   * {@code @@view}, each as {@code {id, score}} with its key and its BM25.
   *
   * @param filter a FILTER on {@code doc}, or empty
   * @throws Failure if the view does not index a field with this analyzer
   */
  public static String hits(
      SearchView view,
      CollectionName collection,
      List<String> fields,
      String analyzer,
      String filter,
      ObjectNode bindVars) {
    List<String> matches = new ArrayList<>();
    for (String name : fields) {
      SearchView.Field field = view.field(collection, name, analyzer).getFirst();
      bindVars.put("analyzer", field.analyzer());
      matches.add(
          field.path().aql("doc", "text_field" + matches.size(), bindVars)
              + " IN TOKENS(@text, @analyzer)");
    }
    String any = String.join(" OR ", matches);
    bindVars.put("collection", collection.toString());
    return """
      LET worded = (FOR doc IN @@view SEARCH %s OPTIONS {collections: [@collection]} %s
        LET score = BM25(doc) SORT score DESC, doc._key LIMIT @candidates RETURN {id: doc._key, score})
      """
        .formatted(view.isAlias() ? any : "ANALYZER(" + any + ", @analyzer)", filter);
  }
}
