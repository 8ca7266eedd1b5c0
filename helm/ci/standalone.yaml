# Two sidecars in front of an ArangoDB with TLS, with every optional resource.
replicaCount: 2
image:
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
arango:
  hosts: https://arangodb.data.svc:8529
  database: shop
  caSecret: arangodb-ca
state: {enabled: true}
policy:
  profile: developer
  confirmationMode: console
  confirmationSecretEnabled: true
  maxChanges: 10
  actorRateLimitPerMinute: 1000000
console: {enabled: true}
ingress:
  enabled: true
  hosts: [{host: mcp.example.com}]
  tls: [{hosts: [mcp.example.com], secretName: mcp-certificate}]
networkPolicy:
  enabled: true
  from: [{namespaceSelector: {matchLabels: {team: assistants}}}]
podDisruptionBudget: {enabled: true}
observability: {serviceMonitor: {enabled: true}}
tolerations: [{key: database, operator: Exists}]
topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}
