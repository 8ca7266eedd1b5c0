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
