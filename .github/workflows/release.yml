name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu, vscode: linux-x64 }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, vscode: linux-arm64 }
          - { runner: macos-latest, target: x86_64-apple-darwin, vscode: darwin-x64 }
          - { runner: macos-latest, target: aarch64-apple-darwin, vscode: darwin-arm64 }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, vscode: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      SKILLSIGHT_TARGET: ${{ matrix.vscode }}
      SKILLSIGHT_SERVER: ${{ github.workspace }}/target/${{ matrix.target }}/dist/skillsight${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - name: Build the server
        run: |
          rustup toolchain install 1.95 --profile minimal --target "$TARGET"
          cargo +1.95 build --profile dist --locked --target "$TARGET"
      - name: Build the extension
        working-directory: editors/vscode
        run: npm ci && npm run package
      - name: Pack
        run: |
          mkdir dist "skillsight-$TARGET"
          cp "$SKILLSIGHT_SERVER" README.md LICENSE-* "skillsight-$TARGET"
          tar -czf "dist/skillsight-$TARGET.tar.gz" "skillsight-$TARGET"
          cp editors/vscode/*.vsix dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz *.vsix > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes -- *
