# A tag such as v0.2.0 makes a draft release. Started by hand on a branch, it only builds. See docs/releasing.md.
name: Release
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  lint:
    uses: ./.github/workflows/lint.yml

  notes:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag, Cargo.toml and CHANGELOG.md agree
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has $version"
            exit 1
          fi
          # The version's section. On a release's page its links need the whole address.
          awk -v version="$version" '$1 == "##" { inside = $2 == version; next } inside' CHANGELOG.md |
            sed "s|](docs/|]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/v$version/docs/|g" >notes.md
          if [ ! -s notes.md ]; then
            echo "::error::CHANGELOG.md has no section for $version"
            exit 1
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: notes
          path: notes.md

  archive:
    needs: notes
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs the glibc that it was built with, or a later one.
          - { os: ubuntu-latest, container: "rust:1.95-bookworm" }
          - { os: windows-latest }
          - { os: macos-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - if: runner.os != 'Linux'
        run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: scripts/package
      - run: target/release/holdover-harness run agreement --virtual-time
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ runner.os }}
          path: |
            target/holdover-*.tar.gz
            target/holdover-*.zip
          if-no-files-found: error

  clean-debian:
    needs: archive
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release-Linux
      - run: sudo apt-get update && sudo apt-get install --yes debootstrap debian-archive-keyring
      - run: sudo scripts/check-archive holdover-*.tar.gz picture.png
      - uses: actions/upload-artifact@v4
        with:
          name: picture
          path: picture.png

  image:
    needs: notes
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/image
      - name: Save it
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          podman save "holdover-server:$version" | xz >"holdover-server-$version-image.tar.xz"
      - uses: actions/upload-artifact@v4
        with:
          name: release-image
          path: holdover-server-*-image.tar.xz
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [lint, clean-debian, image]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: "{notes,release-*}"
          merge-multiple: true
      - run: sha256sum holdover-* >SHA256SUMS
      - run: >-
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Holdover ${GITHUB_REF_NAME#v}"
          --notes-file notes.md holdover-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
