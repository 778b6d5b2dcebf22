name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  archives:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/setup-java@v6
        with: {distribution: temurin, java-version: "21"}
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable xtask dist
      - name: Try the x86-64 archive
        working-directory: target/dist
        run: |
          sha256sum --check ./*.sha256
          tar -xzf ./*-x86_64-*.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          "$RUNNER_TEMP/jvm-conform" run --deny skip splicing::no_transformer sampling::negative_interval g1_pauses::beans
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes target/dist/*
