package io.arangomcp.tools.api;

import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.tool.Call;
import io.arangomcp.gate.tool.Tool;
import java.util.List;
import java.util.Optional;

/** Our tools, but for the three that serve the catalogue. */
final class ToolSource implements Catalogue.Source {
  @Override
  public List<Entry> entries(Call call) {
    return call.exposure().all().stream()
        .filter(ToolSource::isOperation)
        .map(tool -> Entry.of(call, tool))
        .toList();
  }

  @Override
  public Optional<Entry> find(Call call, String name) {
    Optional<Tool<?>> found = call.exposure().find(name);
    return found.filter(ToolSource::isOperation).map(tool -> Entry.of(call, tool));
  }

  private static boolean isOperation(Tool<?> tool) {
    return tool.policy().category() != Category.API;
  }
}
