{{- define "mcp.arangod" -}}
image: {{ include "mcp.imageOf" .Values.arangodb.image | quote }}
securityContext: {{ toJson .Values.securityContext }}
resources: {{ toJson .Values.arangodb.resources }}
env:
  - name: ARANGO_ROOT_PASSWORD
    {{ include "mcp.fromAdminSecret" (list . "password") }}
  - name: ARANGODB_OVERRIDE_DETECTED_TOTAL_MEMORY
    valueFrom: {resourceFieldRef: {resource: limits.memory}}
volumeMounts:
  - {name: data, mountPath: /var/lib/arangodb3, subPath: data}
  - {name: data, mountPath: /var/lib/arangodb3-apps, subPath: apps}
  - {name: arangodb-tmp, mountPath: /tmp}
{{- end }}

{{- if eq .Values.mode "sidecar" }}
{{- $args := prepend (include "mcp.arangodbArgs" . | fromYamlArray) "arangod" }}
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ include "mcp.fullname" . }}
  labels: {{- include "mcp.labels" . | nindent 4 }}
spec:
  replicas: 1
  serviceName: {{ include "mcp.arangodb" . }}
  revisionHistoryLimit: {{ .Values.revisionHistoryLimit }}
  {{- /* The default policy would hold back the update that mends an unready sidecar. */}}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "mcp.selector" . | nindent 6 }}
  template:
    {{- include "mcp.servingPod" . | nindent 4 }}
      terminationGracePeriodSeconds: {{ max 120 .Values.terminationGracePeriodSeconds }}
      {{- if .Values.arangodb.upgradeData }}
      initContainers:
        - name: upgrade-data
          args: {{ append $args "--database.auto-upgrade=true" | toJson }}
          {{- include "mcp.arangod" . | nindent 10 }}
      {{- end }}
      containers:
        - name: arangodb
          args: {{ toJson $args }}
          {{- include "mcp.arangod" . | nindent 10 }}
          ports:
            - {name: arangodb, containerPort: 8529}
          {{- /* No liveness probe: killing a database that is recovering only makes it begin again. */}}
          readinessProbe:
            tcpSocket: {port: arangodb}
            periodSeconds: 5
        - {{ include "mcp.sidecar" . | indent 10 | trim }}
      volumes:
        - {name: arangodb-tmp, emptyDir: {}}
        {{- include "mcp.sidecarVolumes" . | nindent 8 }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: {{ .Values.arangodb.storage.size }}}}
        {{- with .Values.arangodb.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "mcp.arangodb" . }}
  labels: {{- include "mcp.labels" . | nindent 4 }}
spec:
  clusterIP: None
  {{- /* The database stays in service, and the Job reaches it, while the sidecar is unready. */}}
  publishNotReadyAddresses: true
  selector: {{- include "mcp.selector" . | nindent 4 }}
  ports:
    - {name: arangodb, port: 8529, targetPort: arangodb}
{{- end }}
