# One server under the operator. Callers bring their own ArangoDB logins.
mode: operator
auth: {mode: database}
nodeSelector: {disk: ssd}
imagePullSecrets: [{name: registry}]
