{{- define "mcp.setupFiles" -}}
{{ include "mcp.secretFiles" (list . (include "mcp.loginSecrets" .)) }}
{{- include "mcp.caFiles" . }}
{{- include "mcp.transactionFiles" . }}
{{- range $index, $service := .Values.foxx.services }}
foxx/{{ $index }}: {{ toJson .source }}
{{- if .configurationSecret }}
foxx-configuration/{{ $index }}: {secret: {secretName: {{ quote .configurationSecret }}}}
{{- else if .configuration }}
foxx-configuration/{{ $index }}: {configMap: {name: {{ include "mcp.fullname" $ }}-foxx-{{ $index }}}}
{{- end }}
{{- end }}
{{- end }}

{{/* Callers who bring their own logins leave the sidecar's user nothing to do but answer probes. */}}
{{- define "mcp.provisionEnv" -}}
{{ include "mcp.accounts" . | include "mcp.env" }}
{{- include "mcp.loginSecrets" . | include "mcp.secretEnv" }}
- name: MCP_PROFILE
  value: {{ ternary "readonly" .Values.policy.profile (eq .Values.auth.mode "database") }}
- name: ARANGO_ADMIN_USERNAME
  {{ include "mcp.fromAdminSecret" (list . "username") }}
- name: ARANGO_ADMIN_PASSWORD
  {{ include "mcp.fromAdminSecret" (list . "password") }}
{{- end }}

{{- define "mcp.foxxEnv" -}}
- name: ARANGO_USERNAME
  {{ include "mcp.fromAdminSecret" (list . "username") }}
- name: ARANGO_PASSWORD
  {{ include "mcp.fromAdminSecret" (list . "password") }}
{{- if .Values.transactions }}
- {name: MCP_TRANSACTIONS_DIR, value: /etc/arangodb-mcp/transactions}
{{- end }}
{{- end }}

{{/* The Job's commands, in order. */}}
{{- define "mcp.setupSteps" -}}
- name: provision
  env: mcp.provisionEnv
  args:
    - provision
    - --wait={{ int64 .Values.setup.waitSeconds }}
    {{- range .Values.setup.databases }}
    - {{ printf "--also-database=%s" . | quote }}
    {{- end }}
{{- if .Values.foxx.install }}
{{- range $index, $database := prepend .Values.setup.databases (include "mcp.database" .) }}
- name: foxx-{{ $index }}
  env: mcp.foxxEnv
  args: [foxx, install, --if-supported, {{ printf "--database=%s" $database | quote }}]
{{- end }}
{{- end }}
{{- range $index, $service := .Values.foxx.services }}
- name: service-{{ $index }}
  env: mcp.foxxEnv
  args:
    - foxx
    - install
    - {{ printf "/etc/arangodb-mcp/foxx/%d/%s" $index (.path | default "") | clean | quote }}
    - {{ printf "--mount=%s" .mount | quote }}
    - {{ printf "--database=%s" (.database | default (include "mcp.database" $)) | quote }}
    {{- with .probe }}
    - {{ printf "--probe=%s" . | quote }}
    {{- end }}
    {{- range $alias, $mount := .dependencies }}
    - {{ printf "--dependency=%s=%s" $alias $mount | quote }}
    {{- end }}
    {{- if or .configuration .configurationSecret }}
    - --config-file=/etc/arangodb-mcp/foxx-configuration/{{ $index }}/configuration.json
    {{- end }}
{{- end }}
{{- end }}

{{- define "mcp.setupContainer" -}}
{{- $root := first . }}
{{- $step := last . -}}
- name: {{ $step.name }}
  {{- include "mcp.containerBase" $root | nindent 2 }}
  args: {{ toJson $step.args }}
  env:
    {{- include "mcp.networkConnection" $root | include "mcp.env" | indent 4 }}
    {{- include $step.env $root | trim | nindent 4 }}
  volumeMounts:
    {{- include "mcp.setupFiles" $root | include "mcp.mounts" | nindent 4 }}
    {{- range $root.Values.extraVolumeMounts }}
    {{- if and $root.Values.arango.sslCertPath (hasPrefix .mountPath $root.Values.arango.sslCertPath) }}
    - {{ toJson . }}
    {{- end }}
    {{- end }}
  resources: {{ toJson $root.Values.setup.resources }}
  terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{- if .Values.setup.enabled }}
{{- $steps := include "mcp.setupSteps" . | fromYamlArray }}
{{- /*
Not a hook: one that ran before the release would find no database, and one that ran after it would
wait for a sidecar that waits for its user. A Job cannot be edited, so each revision has its own, and
the hash does the same for tools that render every revision as the first.
*/}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "mcp.fullname" . | trunc 42 | trimSuffix "-" }}-setup-{{ .Release.Revision }}-{{ list .Values .Chart.Version | toJson | sha256sum | trunc 6 }}
  labels: {{- include "mcp.labels" . | nindent 4 }}
spec:
  backoffLimit: {{ .Values.setup.backoffLimit }}
  template:
    metadata:
      labels: {{- include "mcp.taskLabels" . | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "mcp.podBase" . | nindent 6 }}
      {{- with initial $steps }}
      initContainers:
        {{- range . }}
        {{- include "mcp.setupContainer" (list $ .) | nindent 8 }}
        {{- end }}
      {{- end }}
      containers: {{- include "mcp.setupContainer" (list . (last $steps)) | nindent 8 }}
      volumes:
        {{- include "mcp.volumes" (list (include "mcp.setupFiles" .) false) | nindent 8 }}
        {{- if .Values.arango.sslCertPath }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
        {{- end }}
{{- end }}
