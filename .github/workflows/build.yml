# Builds the command and a wheel for each system, tests them there, and keeps them as artifacts.
name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # The command needs a C library as new as its builder's.
          - { system: linux-x86_64, runner: ubuntu-22.04, program: oteai }
          - { system: macos-arm64, runner: macos-15, program: oteai }
          - { system: windows-x86_64, runner: windows-2022, program: oteai.exe }
    env:
      SYSTEM: ${{ matrix.system }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"

      - name: Test processes, files and hosting
        run: cargo test --locked -p oteai-system -p oteai-gtp

      - name: Build the command
        env:
          # So that it needs no Visual C++ runtime to be installed.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo build --locked --release -p oteai-arena
          mkdir dist "oteai-$SYSTEM"
          cp -r "target/release/$PROGRAM" README.md LICENSE-* docs experiments "oteai-$SYSTEM"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/oteai-$SYSTEM.zip" "oteai-$SYSTEM"
          else
            tar -czf "dist/oteai-$SYSTEM.tar.gz" "oteai-$SYSTEM"
          fi

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --locked --release --out dist
          manylinux: auto

      - name: Test both
        run: |
          python -m pip install dist/*.whl pytest
          python -m pytest crates/python/tests/test_systems.py
          OTEAI="$GITHUB_WORKSPACE/oteai-$SYSTEM/$PROGRAM" python -m pytest crates/python/tests/test_systems.py
          scripts/sample-games.sh "games-$SYSTEM" "oteai-$SYSTEM/$PROGRAM"

      - uses: actions/upload-artifact@v4
        with:
          name: oteai-${{ matrix.system }}
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: games-${{ matrix.system }}
          path: games-*.txt

  same-games:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: games-*
          merge-multiple: true
      - run: diff --from-file games-linux-x86_64.txt games-macos-arm64.txt games-windows-x86_64.txt
