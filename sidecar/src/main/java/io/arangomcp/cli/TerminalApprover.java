package io.arangomcp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arangomcp.access.write.Consent;
import io.arangomcp.access.write.Preview;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.gate.approval.ApprovalRequest;
import io.arangomcp.gate.approval.ApprovalText;
import io.arangomcp.gate.approval.Approver;
import java.time.Instant;
import java.util.Optional;
import java.util.Scanner;

/** Asks the operator who typed a command, unless they said yes beforehand. */
record TerminalApprover(Environment environment, boolean saidYes) implements Approver {
  @Override
  public Consent approve(ApprovalRequest request) {
    Instant askedAt = environment.clock().instant();
    if (saidYes) {
      return new Consent(askedAt, Optional.empty());
    }
    environment.err().print(ApprovalText.of(request) + "\n\nType yes to go on: ");
    environment.err().flush();
    Scanner typed = new Scanner(environment.in(), UTF_8);
    if (!typed.hasNextLine() || !typed.nextLine().strip().matches("(?i)y(es)?")) {
      throw new Failure(
          FailureCode.CONFIRMATION_DECLINED,
          "It was not approved, and nothing was changed. Where nobody can answer, give --yes.");
    }
    return request.preview() instanceof Preview.Of shown
        ? new Consent(askedAt, Optional.of(shown.binding()))
        : new Consent(askedAt, Optional.empty());
  }
}
