package io.arangomcp.testkit;

import java.nio.file.Path;
import java.util.Optional;

/** The files in the folder that {@code ARANGODB_RECORDINGS} names. Without it there are none. */
public final class Recordings {
  private Recordings() {}

  public static Optional<Path> file(String name) {
    return Optional.ofNullable(System.getenv("ARANGODB_RECORDINGS"))
        .filter(folder -> !folder.isBlank())
        .map(folder -> Path.of(folder, name));
  }

  /** The OpenAPI description of ArangoDB 3 or 4. */
  public static Optional<Path> openApi(int majorVersion) {
    return file(
        switch (majorVersion) {
          case 3 -> "openapi-3.12.json";
          case 4 -> "openapi-4.json";
          default ->
              throw new IllegalArgumentException("No description of ArangoDB " + majorVersion);
        });
  }
}
