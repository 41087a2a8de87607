name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  CARGO_TARGET_DIR: ${{ github.workspace }}/target

jobs:
  lint:
    uses: ./.github/workflows/lint.yml

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          # The last release is built too.
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.os }}-${{ hashFiles('Cargo.lock') }}
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: cargo clippy --locked --workspace --all-targets -- --deny warnings
      # The client's tests are set to the pixels of Mesa's software renderer.
      - if: runner.os != 'Linux'
        run: cargo test --locked --workspace --exclude holdover-client
