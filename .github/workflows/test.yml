name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  # Every system must draw the committed checksums. The macOS runner is AArch64, and the others are x86-64.
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked
      - run: cargo test --locked --lib
