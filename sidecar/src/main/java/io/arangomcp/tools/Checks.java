package io.arangomcp.tools;

import io.arangomcp.common.Failure;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** How a tool refuses a call, and how it meets a refusal that it expects from ArangoDB. */
public final class Checks {
  private Checks() {}

  public static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw Failure.ofTool(otherwise);
    }
  }

  /** The answer, or none if ArangoDB refuses with one of these error numbers. */
  public static <T> Optional<T> unless(Supplier<T> request, int... errorNumbers) {
    try {
      return Optional.of(request.get());
    } catch (Failure e) {
      if (IntStream.of(errorNumbers).noneMatch(number -> number == e.errorNumber())) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
