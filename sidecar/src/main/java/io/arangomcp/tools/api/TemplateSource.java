package io.arangomcp.tools.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Invocation;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.tools.template.Template;
import io.arangomcp.tools.template.Templates;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Templates, as {@code template:category.name}. */
record TemplateSource(Templates templates) implements Catalogue.Source {
  private static final String PREFIX = "template:";

  /** One that is exposed is found as its own tool. */
  @Override
  public List<Entry> entries(Call call) {
    return usable(call)
        .filter(template -> template.toolName().flatMap(call.exposure()::find).isEmpty())
        .map(template -> entry(call, template))
        .toList();
  }

  @Override
  public Optional<Entry> find(Call call, String name) {
    if (!name.startsWith(PREFIX)) {
      return Optional.empty();
    }
    return usable(call)
        .filter(template -> name.equals(PREFIX + template.id()))
        .findFirst()
        .map(template -> entry(call, template));
  }

  private Stream<Template> usable(Call call) {
    return templates.usableBy(call.caller(), call.exposure()).stream();
  }

  private static Entry entry(Call call, Template template) {
    Tool<?> runner = call.exposure().find("run-template").orElseThrow();
    ObjectNode schema = template.parameterSchema();
    return new Entry(
        PREFIX + template.id(),
        "template",
        template.description(),
        String.join(" ", schema.findValuesAsText("description")),
        true,
        () -> contract(template, Entry.contractOf(call, runner, schema)),
        arguments ->
            new Invocation(
                runner, Entry.withParams(arguments, schema).put("template_id", template.id())));
  }

  private static ObjectNode contract(Template template, ObjectNode contract) {
    if (template.writes()) {
      ObjectNode policy = contract.withObjectProperty("policy");
      policy.put("operation", "write").put("risk", "high").put("confirmation", "human");
    }
    return contract.put("runs_as", "run-template").put("aql_query", template.aql());
  }
}
