package io.arangomcp.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.telemetry.AuditLog;
import io.arangomcp.telemetry.Verdict;

/** What operators do, in the same audit trail as what assistants do. */
record OperatorAudit(AuditLog audit) {
  void record(Operator operator, String action, ObjectNode target, Verdict verdict) {
    audit.write(
        Json.object(
            "actor", operator.name(),
            "action", "console-" + action,
            "signed_in_by", operator.via(),
            "target", target,
            "outcome", verdict.label()));
  }
}
