package io.arangomcp.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.arangomcp.common.Lazy;
import io.arangomcp.common.Texts;
import java.util.Base64;

/**
 * A reviewed CommonJS module of the shape {@code {collections(params), run(db, params)}}.
 *
 * @param path its place in the Foxx bundle, without {@code .js}
 * @param writes whether it may change data, and so needs a call that may
 */
public record Script(String path, String source, boolean writes) {
  private static final Lazy<String> RUNNER_HASH =
      new Lazy<>(
          () ->
              FoxxBundle.RUNNER_FILES.stream()
                  .map(FoxxBundle::serviceFile)
                  .map(Script::hash)
                  .collect(joining()));

  /** One of the files in {@code foxx-service/operations}. */
  public static Script operation(String name, boolean writes) {
    String path = "operations/" + name;
    return new Script(path, FoxxBundle.serviceFile(path + ".js"), writes);
  }

  /** Identifies this file together with its runner. The Foxx service computes the same. */
  public String digest() {
    return Texts.sha256((RUNNER_HASH.get() + hash(source)).getBytes(UTF_8));
  }

  private static String hash(String file) {
    return Texts.sha256(Base64.getEncoder().encode(file.getBytes(UTF_8)));
  }
}
