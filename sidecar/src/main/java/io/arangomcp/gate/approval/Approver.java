package io.arangomcp.gate.approval;

import io.arangomcp.access.write.Consent;
import io.arangomcp.common.Failure;

/** A way for a person to approve a call after seeing what it would do. */
public interface Approver {
  /**
   * Spends the approval of this very call. It never waits for the person, since the call holds a
   * permit and perhaps a transaction's turn.
   *
   * @throws Failure if there is none yet, saying how to get one, or if the person refused
   */
  Consent approve(ApprovalRequest request);
}
