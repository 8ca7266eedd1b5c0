{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "mcp.fullname" . }}
  labels: {{- include "mcp.labels" . | nindent 4 }}
  {{- with .Values.ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tls }}
  tls: {{ toJson . }}
  {{- end }}
  {{- $paths := list (dict "path" "/mcp") (dict "path" "/.well-known" "pathType" "ImplementationSpecific") }}
  {{- if .Values.console.enabled }}{{ $paths = append $paths (dict "path" "/console") }}{{ end }}
  rules:
    {{- range .Values.ingress.hosts }}
    - host: {{ quote .host }}
      http:
        paths:
          {{- range .paths | default $paths }}
          - path: {{ quote .path }}
            pathType: {{ .pathType | default "Prefix" }}
            backend:
              service: {name: {{ include "mcp.fullname" $ }}, port: {number: {{ $.Values.service.port }}}}
          {{- end }}
    {{- end }}
{{- end }}
