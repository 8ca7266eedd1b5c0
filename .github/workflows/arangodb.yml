# The whole test suite against ArangoDB itself, which Testcontainers starts from the official image.
name: ArangoDB

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      image:
        description: ArangoDB 3.12 image
        default: arangodb:3.12

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  verify:
    name: ${{ matrix.flavour }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        flavour: ["3.12", 3.12-no-foxx, cluster]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - name: Build and test
        env:
          FLAVOUR: ${{ matrix.flavour }}
          IMAGE: ${{ inputs.image || 'arangodb:3.12' }}
        run: >-
          ./mvnw --batch-mode --no-transfer-progress verify
          -Darangodb=container -Darangodb.flavour="$FLAVOUR" -Darangodb.image="$IMAGE"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-reports-${{ matrix.flavour }}
          path: "*/target/surefire-reports"
