package io.arangomcp.gate;

import io.arangomcp.common.Cancellation;
import java.util.Optional;
import java.util.OptionalLong;

/** The other end of one request, while it is being served. */
public interface Client {
  /** For a caller that is not told of progress and never goes away. */
  static Client silent() {
    Cancellation never = new Cancellation();
    return new Client() {
      @Override
      public Cancellation cancellation() {
        return never;
      }

      @Override
      public void progress(long done, OptionalLong total, String message) {}
    };
  }

  Cancellation cancellation();

  /** Empty unless the client can put a question to its user. */
  default Optional<Person> person() {
    return Optional.empty();
  }

  /** Passes progress on if the client asked for it. */
  void progress(long done, OptionalLong total, String message);
}
