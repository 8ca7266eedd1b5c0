# From a tag such as v1.2.3: the archive, image, chart, Foxx bundle and SBOM, scanned, signed and with provenance.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  # The build and its tests run without the right to publish or sign.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Build and test
        run: ./mvnw --batch-mode --no-transfer-progress verify
      - name: Gather the files
        run: |
          version=${GITHUB_REF_NAME#v}
          test "$(bin/arangodb-mcp --version)" = "arangodb-mcp $version"
          mkdir dist unpacked
          cp "sidecar/target/arangodb-mcp-$version.tar.gz" dist
          bin/arangodb-mcp foxx bundle --output "dist/arangodb-mcp-foxx-$version.zip"
          tar -xzf "dist/arangodb-mcp-$version.tar.gz" -C unpacked
      - uses: anchore/sbom-action@v0
        with:
          path: unpacked
          format: cyclonedx-json
          output-file: dist/arangodb-mcp.cdx.json
          upload-artifact: false
          upload-release-assets: false
      - uses: anchore/scan-action@v6
        with:
          sbom: dist/arangodb-mcp.cdx.json
          severity-cutoff: high
          only-fixed: true
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: ${{ runner.temp }}/dist
      - name: Choose the names
        run: |
          {
            echo "VERSION=${GITHUB_REF_NAME#v}"
            echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}"
            echo "CHARTS=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts"
            echo "DIST=$RUNNER_TEMP/dist"
          } >>"$GITHUB_ENV"
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: azure/setup-helm@v4
      - uses: sigstore/cosign-installer@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}

      # It gets its tag only once it has been run, scanned and signed.
      - id: image
        uses: docker/build-push-action@v6
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          build-args: IMAGE=${{ env.IMAGE }}:${{ env.VERSION }}
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
          sbom: true
          outputs: type=image,name=${{ env.IMAGE }},push-by-digest=true,name-canonical=true,push=true
      - name: Bring up Compose with it, and run the self-test against ArangoDB
        env:
          DIGEST: ${{ steps.image.outputs.digest }}
        run: |
          docker pull "$IMAGE@$DIGEST"
          docker tag "$IMAGE@$DIGEST" arangodb-mcp
          ARANGO_ROOT_PASSWORD=$(openssl rand -hex 24) ARANGO_PASSWORD=$(openssl rand -hex 24) MCP_AUTH_TOKEN=$(openssl rand -hex 24)
          export ARANGO_ROOT_PASSWORD ARANGO_PASSWORD MCP_AUTH_TOKEN
          docker compose up --no-build --wait mcp
          docker compose run --rm --no-deps provision doctor --self-test
      - uses: anchore/scan-action@v6
        with:
          image: ${{ env.IMAGE }}@${{ steps.image.outputs.digest }}
          severity-cutoff: high
          only-fixed: true
      - uses: actions/attest-build-provenance@v2
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.image.outputs.digest }}
          push-to-registry: true

      - name: Sign and publish the image and the chart
        env:
          DIGEST: ${{ steps.image.outputs.digest }}
        run: |
          cosign sign --yes "$IMAGE@$DIGEST"
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE@$DIGEST"
          sed -i "s|^  repository: arangodb-mcp$|  repository: $IMAGE|" helm/values.yaml
          helm package helm --version "$VERSION" --app-version "$VERSION" --destination "$DIST"
          chart=$(helm push "$DIST/arangodb-mcp-$VERSION.tgz" "oci://$CHARTS" 2>&1 | sed -n 's/^Digest: //p')
          cosign sign --yes "$CHARTS/arangodb-mcp@$chart"
      - uses: actions/attest-build-provenance@v2
        with:
          subject-path: ${{ env.DIST }}/*
      - name: Sign and publish the files
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd "$DIST"
          sha256sum -- * >"$RUNNER_TEMP/SHA256SUMS"
          mv "$RUNNER_TEMP/SHA256SUMS" .
          cosign sign-blob --yes --bundle SHA256SUMS.sigstore.json SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
