{{- with .Values.podDisruptionBudget }}
{{- if .enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "mcp.fullname" $ }}
  labels: {{- include "mcp.labels" $ | nindent 4 }}
spec:
  {{- if kindIs "invalid" .maxUnavailable }}
  minAvailable: {{ .minAvailable }}
  {{- else }}
  maxUnavailable: {{ .maxUnavailable }}
  {{- end }}
  selector:
    matchLabels: {{- include "mcp.selector" $ | nindent 6 }}
{{- end }}
{{- end }}
