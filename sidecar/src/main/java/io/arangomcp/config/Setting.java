package io.arangomcp.config;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One setting.
 *
 * @param names its name, then the other names it answers to
 * @param fallback the default, as a user would type it; null for none
 * @param secret whether it is kept out of messages and may be read from the file in NAME_FILE
 * @param parser throws {@link IllegalArgumentException} saying what the value must be
 */
public record Setting<T>(
    List<String> names,
    @Nullable String fallback,
    boolean secret,
    Function<String, T> parser,
    String help) {
  public String name() {
    return names.getFirst();
  }

  /** Every variable that can set this. */
  public List<String> spellings() {
    return secret
        ? names.stream().flatMap(name -> Stream.of(name, name + "_FILE")).toList()
        : names;
  }
}
