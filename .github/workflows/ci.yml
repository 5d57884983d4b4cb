name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run

  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev wheel
      - run: ./dev bundle
      - name: Run the lessons with the wheel
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          source "$RUNNER_TEMP/venv/bin/activate"
          pip install dist/*.whl nbclient ipykernel numpy
          isarek lessons "$RUNNER_TEMP/lessons"
          jupyter-execute "$RUNNER_TEMP"/lessons/*.ipynb "$RUNNER_TEMP/lessons/python/colab.ipynb"
      - uses: actions/upload-artifact@v4
        with:
          name: isarek
          path: dist/
          if-no-files-found: error
