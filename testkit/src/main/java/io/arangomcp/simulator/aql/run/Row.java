package io.arangomcp.simulator.aql.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.aql.syntax.Node;
import io.arangomcp.simulator.aql.syntax.Variable;
import io.arangomcp.simulator.aql.value.Values;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The values of the variables at one point of a query. Rows share what they have in common. */
public record Row(
    @Nullable Row parent, Variable variable, JsonNode value, @Nullable LoopFunctions functions) {
  public static final Row EMPTY = new Row(null, new Variable(-1, "", false), Values.NULL, null);

  /** Answers the calls that only a loop's index can, such as BM25(); empty for any other. */
  interface LoopFunctions {
    Optional<JsonNode> answer(Node call, Row row);
  }

  Row with(Variable other, JsonNode content) {
    return new Row(this, other, content, null);
  }

  Row withFunctions(LoopFunctions offered) {
    return new Row(this, EMPTY.variable, Values.NULL, offered);
  }

  /** Binds as many of the values as there are variables, computing no others. */
  Row with(List<Variable> variables, IntFunction<JsonNode> values) {
    Row row = this;
    for (int i = 0; i < variables.size(); i++) {
      row = row.with(variables.get(i), values.apply(i));
    }
    return row;
  }

  JsonNode get(Variable wanted) {
    for (Row row = this; row != null; row = row.parent) {
      if (row.variable.id() == wanted.id()) {
        return row.value;
      }
    }
    return Values.NULL;
  }

  Optional<JsonNode> answer(Node call) {
    for (Row row = this; row != null; row = row.parent) {
      Optional<JsonNode> answer =
          row.functions == null ? Optional.empty() : row.functions.answer(call, this);
      if (answer.isPresent()) {
        return answer;
      }
    }
    return Optional.empty();
  }

  /** What {@code COLLECT ... INTO} keeps of this row. */
  ObjectNode grouped() {
    ObjectNode all = parent == null ? Values.object() : parent.grouped();
    return variable.grouped() ? all.set(variable.name(), value) : all;
  }
}
