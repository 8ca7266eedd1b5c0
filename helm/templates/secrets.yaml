{{- if .Values.secrets.create.enabled }}
{{- $given := .Values.secrets.create }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "mcp.secret" . }}
  labels: {{- include "mcp.labels" . | nindent 4 }}
data:
  {{- range $name := include "mcp.secretsInUse" . | fromYaml }}
  {{ get $.Values.secrets.keys $name | quote }}: {{ get $given $name | required (printf "secrets.create.%s is needed with these values." $name) | b64enc }}
  {{- end }}
  {{- range $key, $value := $given.extraData }}
  {{ quote $key }}: {{ b64enc $value | quote }}
  {{- end }}
{{- if and (not .Values.setup.adminSecret) (or .Values.setup.enabled (include "mcp.startsArangodb" .)) }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "mcp.adminSecret" . }}
  labels: {{- include "mcp.labels" . | nindent 4 }}
  {{- if include "mcp.startsArangodb" . }}
  annotations:
    # The data outlives the release, and this is its root password.
    helm.sh/resource-policy: keep
  {{- end }}
data:
  username: {{ b64enc "root" }}
  password: {{ $given.adminPassword | required "Give secrets.create.adminPassword or setup.adminSecret." | b64enc }}
{{- end }}
{{- end }}
