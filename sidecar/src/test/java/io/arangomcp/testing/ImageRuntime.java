package io.arangomcp.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The image has only some of Java's modules, and a missing one shows only when its code runs. */
public final class ImageRuntime {
  private ImageRuntime() {}

  /** The flag that leaves a JVM with just those. */
  public static String onlyItsModules() {
    try {
      String script = Files.readString(Path.of("../packaging/image-root"));
      return "--limit-modules=" + script.replaceFirst("(?s).*--add-modules (\\S+).*", "$1");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
