{{- $maps := dict }}
{{- with .Values.accessRules.content }}
{{- $_ := set $maps "rules" (dict "rules.yaml" (toYaml .)) }}
{{- end }}
{{- with .Values.templates.files }}
{{- $_ := set $maps "templates" . }}
{{- end }}
{{- range $name, $transaction := .Values.transactions }}
{{- with $transaction.files }}{{ $_ := set $maps (printf "transaction-%s" $name) . }}{{ end }}
{{- end }}
{{- range $index, $service := .Values.foxx.services }}
{{- with $service.configuration }}{{ $_ := set $maps (printf "foxx-%d" $index) (dict "configuration.json" (toJson .)) }}{{ end }}
{{- end }}
{{- range $suffix, $files := $maps }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "mcp.fullname" $ }}-{{ $suffix }}
  labels: {{- include "mcp.labels" $ | nindent 4 }}
data: {{ toJson $files }}
{{- end }}
