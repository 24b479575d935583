name: Nightly

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - name: Install the basics
        run: apt-get update && apt-get install -y ca-certificates git make python3 python3-venv
      - uses: actions/checkout@v5
      - run: make setup
      # The shards of one run share a seed, and each night has a new one.
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: >-
          .venv/bin/edbench fuzz --seconds 1800 --seed "$GITHUB_RUN_NUMBER" --shard "$SHARD"
          --findings findings --junit fuzz.xml
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: fuzz-${{ matrix.shard }}
          path: |
            fuzz.xml
            findings/

  compilers:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        suite: [oldest, stable, newest]
        cc: [gcc, clang]
    steps:
      - name: Install the basics
        run: apt-get update && apt-get install -y ca-certificates curl git make python3 python3-venv
      - uses: actions/checkout@v5
      - run: make compiler-matrix ARGS="--suite ${{ matrix.suite }} --cc ${{ matrix.cc }}"

  long-tests:
    runs-on: ubuntu-24.04
    container: debian:13
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        target: [test-all, test-firmware, leak-matrix, test-peers, test-pins, test-libraries]
    steps:
      - name: Install the basics
        run: apt-get update && apt-get install -y ca-certificates curl git make python3 python3-venv
      - uses: actions/checkout@v5
      - name: Let git read the runner's checkout
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Install a Rust that is new enough for the Rust peers
        uses: dtolnay/rust-toolchain@stable
        with:
          components: clippy
      - run: make ${{ matrix.target }}

  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: make docker-test
