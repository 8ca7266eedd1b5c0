apiVersion: v1
kind: Service
metadata:
  name: {{ include "mcp.fullname" . }}
  labels:
    {{- include "mcp.labels" . | nindent 4 }}
    app.kubernetes.io/component: mcp
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "mcp.selector" . | nindent 4 }}
  ports:
    - {name: {{ include "mcp.scheme" . }}, port: {{ .Values.service.port }}, targetPort: mcp}
{{- if .Values.observability.metrics.enabled }}
---
# The metrics need no login, so they stay out of a Service that may be a load balancer.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "mcp.fullname" . | trunc 55 | trimSuffix "-" }}-metrics
  labels:
    {{- include "mcp.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  selector: {{- include "mcp.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: {{ .Values.observability.metrics.port }}, targetPort: mcp-metrics}
{{- end }}
