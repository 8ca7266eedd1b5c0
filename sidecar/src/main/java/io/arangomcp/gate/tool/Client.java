package io.arangomcp.gate.tool;

import io.arangomcp.common.Cancellation;
import io.arangomcp.gate.approval.Approver;
import io.arangomcp.gate.approval.Person;
import java.util.Optional;
import java.util.OptionalLong;

/** The other end of one request, while it is being served. */
public interface Client {
  /** For a caller that is not told of progress and never goes away. */
  static Client silent() {
    return new Quiet(Optional.empty(), new Cancellation());
  }

  /** For an operator in the console, who confirms their own call in every mode. */
  static Client approvedBy(Approver operator) {
    return new Quiet(Optional.of(operator), new Cancellation());
  }

  record Quiet(Optional<Approver> operator, Cancellation cancellation) implements Client {
    @Override
    public void progress(long done, OptionalLong total, String message) {}
  }

  Cancellation cancellation();

  /** Empty unless the client can put a question to its user. */
  default Optional<Person> person() {
    return Optional.empty();
  }

  /** Empty for every MCP client. */
  default Optional<Approver> operator() {
    return Optional.empty();
  }

  /** Passes progress on if the client asked for it. */
  void progress(long done, OptionalLong total, String message);
}
