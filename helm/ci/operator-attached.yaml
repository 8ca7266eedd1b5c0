# A cluster that exists already, with OIDC for callers and the console, and TLS on the sidecar's port.
mode: operator
operator: {mode: Cluster, attachTo: orders}
state: {enabled: true}
server: {tlsSecret: mcp-certificate}
auth:
  mode: oidc
  oidc: {issuer: "https://login.example.com", audience: arangodb-mcp, resourceUrl: "https://mcp.example.com/mcp"}
console: {enabled: true, signIn: oidc, oidc: {clientId: console}}
secrets:
  extraEnv: [{name: READER_PASSWORD, key: reader-password}]
