package io.arangomcp.tools.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import io.arangomcp.config.JsonFiles;
import io.arangomcp.config.TextFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;

/**
 * Writes the files of saved templates. A reader sees a file whole or not at all, and servers that
 * share the folder take turns, so that none loses another's change.
 */
record SavedFolder(TemplateFolder folder) {
  /** A file lock is the whole process's, so its threads take turns here. */
  private static final Object TURN = new Object();

  /**
   * Changes the templates of a category, which are given by name. An emptied file is deleted.
   *
   * @throws Failure if nothing was changed
   */
  void edit(String category, Consumer<ObjectNode> change) {
    synchronized (TURN) {
      try {
        Files.createDirectories(folder.path);
        try (FileChannel channel = FileChannel.open(folder.path.resolve(".lock"), CREATE, WRITE);
            var _ = channel.lock()) {
          rewrite(category, change);
        }
      } catch (IOException e) {
        throw Failure.ofTool(
            "The folder of saved templates cannot be written, so nothing was changed. The operator can name another in MCP_SAVED_TEMPLATES_DIR. The cause: "
                + e);
      }
    }
  }

  private void rewrite(String category, Consumer<ObjectNode> change) throws IOException {
    Path file = folder.path.resolve(category + TemplateFolder.EXTENSION);
    ObjectNode json = Json.object("version", TemplateFile.VERSION, "category", category);
    for (TemplateFolder.Entry entry : folder.entries()) {
      if (entry.category().equals(category)) {
        if (entry.problem() != null) {
          throw Failure.ofTool(entry.problem()).adding("Nothing was changed.");
        }
        file = entry.file();
        json = JsonFiles.object(file);
      }
    }
    if (!json.has("templates") && Files.exists(file)) {
      throw Failure.ofTool(
          file.getFileName() + " holds another category, so nothing was changed. Choose another.");
    }
    ObjectNode templates = json.withObjectProperty("templates");
    change.accept(templates);
    if (templates.isEmpty()) {
      Files.deleteIfExists(file);
    } else {
      replace(file, Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(json));
    }
  }

  private static void replace(Path file, byte[] content) throws IOException {
    if (content.length > TextFiles.MAX_BYTES) {
      throw Failure.ofTool("A category's file may have 1 MiB, so nothing was saved.");
    }
    if (Json.parseInputOrMissing(new String(content, UTF_8)).isMissingNode()) {
      throw Failure.ofTool(
          "A default is nested too deeply to be read again, so nothing was saved.");
    }
    Path draft = file.resolveSibling("." + Texts.randomId() + ".tmp");
    try {
      Files.write(draft, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
