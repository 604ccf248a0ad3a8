name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Each system leaves an artifact with its wheel and its program, once both have drawn a picture.
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the program
        run: |
          cargo install --locked --path . --root program --no-track
          program/bin/rushlight render demo:gallery --size 160x90 -o by-program.png
          mkdir dist
          tar -czf "dist/rushlight-$RUNNER_OS-$RUNNER_ARCH.tar.gz" README.md LICENSE-* -C program/bin .
      # On Linux it builds in a manylinux container, so that the wheel suits older systems.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -m rushlight render demo:gallery --size 160x90 -o by-wheel.png
          cmp by-program.png by-wheel.png
      - uses: actions/upload-artifact@v4
        with:
          name: rushlight-${{ runner.os }}-${{ runner.arch }}
          path: dist
