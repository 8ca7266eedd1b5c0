apiVersion: v2
name: arangodb-mcp
description: An MCP server for ArangoDB, in the database's own pod or in front of it
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [arangodb, mcp]
