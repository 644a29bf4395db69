name: Release

# A tag makes a draft release. A run that is started by hand only builds and tries the files.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: x86_64-pc-windows-msvc, runner: windows-2022 }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      # `tlcrs init` names this repository's Action in the CI job that it writes.
      TLCRS_ACTION: ${{ github.repository }}
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -q "^version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install 'maturin>=1.9,<2'
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup override set stable
      - run: release/build.sh dist "$TARGET"
      - name: Try the archive, through the Action
        uses: ./
        with:
          release: dist
          paths: configs
      - name: Try the wheel
        run: pipx run --spec dist/*.whl tlcrs test configs
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/tlcrs-*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: cp release/install.sh dist && cd dist && sha256sum -- tlcrs-* install.sh >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
