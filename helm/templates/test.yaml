{{- $secrets := pick (include "mcp.secretsInUse" . | fromYaml) "MCP_AUTH_TOKEN" }}
{{- $files := dict }}
{{- if $secrets }}{{ $files = include "mcp.secretFiles" (list . (toYaml $secrets)) | fromYaml }}{{ end }}
{{- with .Values.server.tlsSecret }}
{{- $_ := set $files "tls" (dict "secret" (dict "secretName" . "items" (list (dict "key" "tls.crt" "path" "tls.crt")))) }}
{{- end }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "mcp.fullname" . }}-test
  labels: {{- include "mcp.taskLabels" . | nindent 4 }}
  annotations:
    helm.sh/hook: test
spec:
  restartPolicy: Never
  {{- include "mcp.podBase" . | nindent 2 }}
  containers:
    - name: doctor
      {{- include "mcp.containerBase" . | nindent 6 }}
      args:
        - doctor
        - --remote={{ include "mcp.url" . }}
        {{- if .Values.server.tlsSecret }}
        - --remote-certificate=/etc/arangodb-mcp/tls/tls.crt
        {{- end }}
      {{- with $secrets }}
      env: {{- toYaml . | include "mcp.secretEnv" | indent 8 }}
      {{- end }}
      volumeMounts: {{- toYaml $files | include "mcp.mounts" | nindent 8 }}
      resources: {{ toJson .Values.setup.resources }}
  volumes: {{- include "mcp.volumes" (list (toYaml $files) false) | nindent 4 }}
