package io.arangomcp.tools;

import io.arangomcp.common.Failure;
import io.arangomcp.gate.Call;
import java.util.List;
import java.util.Optional;

/** Keeps a tool that can do other tools' work from being a way around their denial. */
public final class DeniedWork {
  private DeniedWork() {}

  /** The first of these tools that this server has and the caller may not use. */
  public static Optional<String> among(Call call, List<String> tools) {
    return tools.stream()
        .filter(tool -> call.exposure().find(tool).isPresent())
        .filter(tool -> !call.exposure().allows(call.caller(), tool))
        .findFirst();
  }

  public static void refuse(Call call, String subject, List<String> tools) {
    among(call, tools)
        .ifPresent(
            tool -> {
              throw Failure.ofTool(
                  "%s does the work of %s, which you may not use. Nothing was run."
                      .formatted(subject, tool));
            });
  }
}
