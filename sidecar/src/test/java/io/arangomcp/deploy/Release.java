package io.arangomcp.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.testing.CommandResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/**
 * What the chart renders, as release {@code t} with the full name {@code mcp} in namespace {@code
 * ns}.
 */
record Release(List<JsonNode> objects) {
  /** Renders with a file from helm/ci, if one is named, and then these values. */
  static CommandResult template(String file, String... values) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "helm", "template", "t", "helm", "--namespace=ns", "--set=fullnameOverride=mcp"));
    if (!file.isEmpty()) {
      command.add("--values=helm/ci/" + file + ".yaml");
    }
    Stream.of(values).forEach(value -> command.add("--set=" + value));
    return Programs.run(command);
  }

  static Release of(String file, String... values) {
    List<JsonNode> objects = new ArrayList<>();
    new Yaml()
        .loadAll(template(file, values).ok())
        .forEach(object -> objects.add(Json.MAPPER.valueToTree(object)));
    return new Release(objects);
  }

  List<JsonNode> all(String kind) {
    return objects.stream().filter(object -> object.path("kind").asText().equals(kind)).toList();
  }

  JsonNode only(String kind) {
    assertThat(all(kind)).as(kind).hasSize(1);
    return all(kind).getFirst();
  }

  /** The spec of the pod that this workload makes. */
  JsonNode pod(String kind) {
    return only(kind).at("/spec/template/spec");
  }

  static JsonNode named(JsonNode list, String name) {
    return list.valueStream()
        .filter(item -> item.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
