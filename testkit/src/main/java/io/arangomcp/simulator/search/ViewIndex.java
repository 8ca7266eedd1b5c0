package io.arangomcp.simulator.search;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.simulator.Json;
import io.arangomcp.simulator.aql.QueryContext;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A View's documents, indexed field by field as a query asks. Unlike a real View, it never lags.
 */
public final class ViewIndex {
  private final View view;
  private final QueryContext context;
  private final List<JsonNode> documents = new ArrayList<>();
  private final List<String> origins = new ArrayList<>();
  private final Map<List<Object>, IndexedField> fields = new HashMap<>();

  public ViewIndex(View view, JsonNode options, QueryContext context) {
    this.view = view;
    this.context = context;
    JsonNode wanted = options.path("collections");
    for (String collection : view.collections()) {
      if (!wanted.isArray() || Json.strings(wanted).contains(collection)) {
        context
            .data()
            .scan(collection)
            .forEach(
                document -> {
                  documents.add(document);
                  origins.add(collection);
                });
      }
    }
  }

  /** {@code operands} computes the parts of the condition that do not depend on the document. */
  public List<Found> search(Node condition, Variable document, Function<Node, JsonNode> operands) {
    return new SearchCondition(this, document, operands, "identity")
        .matches(condition).hits().entrySet().stream()
            .map(match -> new Found(documents.get(match.getKey()), match.getValue()))
            .toList();
  }

  int size() {
    return documents.size();
  }

  IndexedField field(List<String> path, String askedAnalyzer) {
    return fields.computeIfAbsent(
        List.of(path, askedAnalyzer),
        _ -> {
          Map<String, View.Field> settings =
              view.collections().stream()
                  .collect(
                      Collectors.toMap(
                          Function.identity(), collection -> view.field(collection, path)));
          String name =
              view.isAlias()
                  ? settings.values().stream()
                      .flatMap(setting -> setting.analyzers().stream())
                      .findFirst()
                      .orElse(askedAnalyzer)
                  : askedAnalyzer;
          IndexedField field = new IndexedField(path, context.analyzers().get(name));
          for (int number = 0; number < documents.size(); number++) {
            context.data().checkAlive();
            View.Field setting = requireNonNull(settings.get(origins.get(number)));
            if (!setting.analyzers().isEmpty()) {
              boolean analyzed =
                  setting.analyzers().stream()
                      .anyMatch(
                          listed ->
                              context
                                  .analyzers()
                                  .get(listed)
                                  .name()
                                  .equals(field.analyzer().name()));
              field.add(number, documents.get(number), analyzed, setting.tracksPresence());
            }
          }
          return field;
        });
  }
}
