{{- /* What values.schema.json cannot say, since it compares one value with another. */}}
{{- if eq (include "mcp.secret" .) (include "mcp.adminSecret" .) }}
{{- fail "setup.adminSecret must not be the sidecar's own Secret." }}
{{- end }}
{{- $databases := append .Values.setup.databases (include "mcp.database" .) }}
{{- if and .Values.state.enabled (or (has .Values.state.database $databases) (eq .Values.state.username .Values.arango.username)) }}
{{- fail "state.database and state.username must be used for nothing else." }}
{{- end }}
{{- if and .Values.state.enabled .Values.state.folder.existingClaim }}
{{- fail "With state.enabled the journal is in the database, so state.folder.existingClaim would not be used." }}
{{- end }}
{{- if and .Values.setup.enabled (has "_system" $databases) (has .Values.policy.profile (list "developer" "rag")) (ne .Values.auth.mode "database") }}
{{- fail "Writing to _system would make the sidecar's user an administrator. Name another database in arango.database." }}
{{- end }}
{{- if and (ne .Values.mode "standalone") (has (int .Values.service.targetPort) (list 8107 8108 8109 8529 8530 8999 9101)) }}
{{- fail "service.targetPort is a port that ArangoDB's pod uses." }}
{{- end }}
{{- $taken := eq .Values.mode "standalone" | ternary list (list 8107 8108 8109 8529 8530 8999 9101) }}
{{- if and .Values.observability.metrics.enabled (has (int .Values.observability.metrics.port) (append $taken (int .Values.service.targetPort))) }}
{{- fail "observability.metrics.port is a port that the sidecar or ArangoDB's pod already uses." }}
{{- end }}
{{- with .Values.secrets }}
{{- if or (eq .keys.consoleSecret .keys.authToken) (and .create.consoleSecret (eq .create.consoleSecret .create.authToken)) }}
{{- fail "consoleSecret must differ from authToken, or an assistant could approve its own calls." }}
{{- end }}
{{- end }}
