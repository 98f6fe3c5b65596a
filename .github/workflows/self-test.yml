name: Self-test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: This project's own memory passes
        uses: ./
        with:
          comment: ${{ matrix.os == 'ubuntu-latest' }}
      - name: The example workspace fails
        id: example
        uses: ./
        continue-on-error: true
        with:
          workspace: example
          only-new: "false"
          comment: "false"
      - name: It failed for its findings
        shell: bash
        env:
          CODE: ${{ steps.example.outputs.exit-code }}
        run: test "$CODE" = 1
