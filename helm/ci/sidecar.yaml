# ArangoDB and the sidecar in one pod, with files and Secrets made from values.
mode: sidecar
secrets:
  create: {enabled: true, adminPassword: admin-of-the-tests, arangoPassword: user-of-the-tests, authToken: token-of-the-tests}
policy: {profile: developer, toolsets: template, confirmationMode: client}
arangodb: {upgradeData: true}
setup: {databases: [archive]}
networkPolicy: {enabled: true}
accessRules:
  content:
    hidden_collections: [salaries]
transactions:
  count-things:
    files:
      transaction.json: |
        {"version": 1, "description": "Count the things.", "parameters": {"type": "object"}, "confirmation": false}
      transaction.js: |
        module.exports = { collections: () => ({ read: 'things' }), run: (db) => db.things.count() };
templates:
  files:
    stock.json: |
      {"category": "stock", "templates": {"count": {"description": "Count the things.", "query": "RETURN COUNT(things)", "expose": true}}}
foxx:
  services:
    - mount: /greeter
      source: {configMap: {name: greeter}}
      configuration: {greeting: Ahoy}
      probe: /greeting
