# A cluster under the operator, with a sidecar beside each coordinator.
mode: operator
operator: {mode: Cluster, coordinators: 2, environment: Production}
state: {enabled: true}
policy: {profile: developer, confirmationSecretEnabled: true}
networkPolicy: {enabled: true}
podLabels: {team: data}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]
