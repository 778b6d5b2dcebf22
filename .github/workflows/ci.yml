name: ci
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    strategy:
      fail-fast: false
      matrix: {script: [run, full]}
    name: .ci/${{ matrix.script }}
    runs-on: ubuntu-24.04
    # The scripts install Debian's packages as root, and sweep Debian's own JDK.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: |
          git config --global --add safe.directory "$PWD"
          .ci/${{ matrix.script }}
