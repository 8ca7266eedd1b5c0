{{- with .Values.observability.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "mcp.fullname" $ }}
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels: {{ merge (include "mcp.labels" $ | fromYaml) .labels | toJson }}
spec:
  namespaceSelector: {matchNames: [{{ quote $.Release.Namespace }}]}
  selector:
    matchLabels:
      {{- include "mcp.instanceLabels" $ | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
      scheme: {{ include "mcp.scheme" $ }}
      path: {{ quote $.Values.observability.metrics.path }}
      interval: {{ .interval }}
      scrapeTimeout: {{ .scrapeTimeout }}
      {{- with $.Values.server.tlsSecret }}
      tlsConfig:
        serverName: {{ include "mcp.serviceHost" $ }}
        ca: {secret: {name: {{ quote . }}, key: tls.crt}}
      {{- end }}
{{- end }}
{{- end }}
