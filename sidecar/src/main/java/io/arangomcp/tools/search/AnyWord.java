package io.arangomcp.tools.search;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** The plainest text search: any word of a text, in any of some fields. */
public final class AnyWord {
  private AnyWord() {}

  /**
   * A SEARCH condition on {@code doc}, for the words of {@code @text}.
   *
   * @throws Failure if the view does not index a field with this analyzer
   */
  public static String condition(
      SearchView view,
      String collection,
      List<String> fields,
      String analyzer,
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
    return view.isAlias() ? any : "ANALYZER(" + any + ", @analyzer)";
  }
}
