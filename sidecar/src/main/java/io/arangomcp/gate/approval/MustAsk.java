package io.arangomcp.gate.approval;

import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;

/** Takes a question out to where the call holds no permit, lock or time limit. */
public final class MustAsk extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Person person;
  private final transient Person.Question question;

  MustAsk(Person person, Person.Question question) {
    super(null, null, false, false);
    this.person = person;
    this.question = question;
  }

  /** Returns once the person has answered. */
  public void awaitAnswer() {
    if (!person.ask(question)) {
      throw new Failure(
          FailureCode.CONFIRMATION_REQUIRED, "Nothing was run; the person is being asked.");
    }
  }
}
