name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 1 * *" # monthly, to meet new releases before a class does
  workflow_dispatch:

permissions:
  contents: read

env:
  PYTHONUTF8: "1"

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"] # the oldest that is supported, and the newest
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      # Nothing is cached or locked, so each run has the newest that pyproject.toml allows.
      - run: python -m pip install --upgrade --upgrade-strategy eager -e ".[test,lint]"
      - name: Install Chromium
        run: |
          python -m playwright install --with-deps chromium
          python - >>"$GITHUB_ENV" <<'END'
          from playwright.sync_api import sync_playwright
          with sync_playwright() as playwright:
              print(f"PUZZLEKIT_CHROMIUM={playwright.chromium.executable_path}")
          END
      - name: Lint, and try the wheel
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: |
          ruff check .
          ruff format --check .
          mypy
          lint-imports
          bash .ci/wheel
      - run: python -m pytest
