name: Installers

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x64, runner: ubuntu-22.04, app: release/linux-unpacked, display: xvfb-run -a }
          - { name: mac-arm64, runner: macos-15, app: release/mac-arm64/Separatrix.app }
          - { name: mac-x64, runner: macos-15-intel, app: release/mac/Separatrix.app }
          - { name: win-x64, runner: windows-2022, app: release/win-unpacked }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - name: Build the installers
        run: npm run package
      - name: Check that Enterprise Linux 8 can load every binary
        if: runner.os == 'Linux'
        run: npx vitest run test/package/unpacked.test.ts -t 'the real app'
        env:
          SEPARATRIX_APP: ${{ matrix.app }}
      - name: Test the kernels as this system compiled them
        run: npx vitest run test/unit/kernels test/unit/trees test/unit/models
      - name: Smoke-test the packaged app
        run: ${{ matrix.display }} npx playwright test test/e2e/electron.spec.ts
        env:
          SEPARATRIX_APP: ${{ matrix.app }}
      - uses: actions/upload-artifact@v5
        with:
          name: separatrix-${{ matrix.name }}
          path: |
            release/*.AppImage
            release/*.deb
            release/*.rpm
            release/*.tar.gz
            release/*.dmg
            release/*.exe
          if-no-files-found: error
      - if: failure()
        uses: actions/upload-artifact@v5
        with:
          name: test-results-${{ matrix.name }}
          path: test-results
          if-no-files-found: ignore
