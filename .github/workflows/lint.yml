# The checks that need tools which .ci/run does not install. Both other workflows call it.
name: Lint
on: workflow_call
permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup default 1.95
      - name: Install the tools
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/tools" \
            --override-channels --channel conda-forge actionlint=1.7.12 cargo-deny=0.19.0
          echo "$RUNNER_TEMP/tools/bin" >>"$GITHUB_PATH"
      - run: actionlint
      - run: cargo deny --locked check licenses bans sources
      # A crate whose notices cannot be collected fails here, and not on the day of a release.
      - name: Collect the licences
        run: |
          for target in x86_64-unknown-linux-gnu x86_64-pc-windows-msvc aarch64-apple-darwin; do
            python3 deploy/licences/collect.py "$target" >/dev/null
          done
