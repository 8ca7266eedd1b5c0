package io.arangomcp.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.config.FileSettings;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * What {@code export} and {@code import} share. Running the command is the opting in to the
 * toolset.
 */
abstract class FileCommand extends ToolCommand {
  FileCommand(Environment environment, Supplier<Settings> source) {
    super(environment, source);
  }

  /** Calls the tool with the path and these arguments. */
  final int run(String tool, Path path, ObjectNode arguments, boolean saidYes) {
    Settings settings = source.get().with(PolicySettings.TOOLSETS, "files");
    arguments.put("path", path.toString());
    if (settings.find(FileSettings.ROOT).isEmpty()) {
      // With no root set, the operator's path means what it does in the shell.
      Path place = environment.directory().resolve(path).normalize();
      Path folder = Files.isDirectory(place) ? place : requireNonNull(place.getParent());
      settings = settings.with(FileSettings.ROOT, folder.toString());
      arguments.put("path", folder.equals(place) ? "." : String.valueOf(place.getFileName()));
    }
    return run(settings, tool, arguments, saidYes);
  }
}
