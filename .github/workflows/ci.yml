name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tox:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: .ci/run
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: validity-report-${{ matrix.python }}
          path: |
            cpsval-report
            build/site

  quick:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install .
      - run: cpsval list
      - run: cpsval validate quick

  adapters:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        library: [xgboost, lightgbm, catboost, pycox, hazardous]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install tox && tox -e ${{ matrix.library }}

  tex:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq --no-install-recommends texlive-xetex texlive-latex-extra texlive-lang-chinese
      - run: pip install tox && tox -e tex

  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
      - uses: actions/checkout@v6
        with:
          path: new
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # A failed or undecided study still leaves results to compare. Only bad input stops here.
      - name: Run the quick study on both commits
        run: |
          for side in old new; do
            python -m venv $side-env
            $side-env/bin/pip install --quiet ./$side
            $side-env/bin/cpsval validate quick --out $side-run || [ $? != 2 ]
          done
      - name: Fail if a method got worse
        run: new-env/bin/cpsval compare old-run new-run >> "$GITHUB_STEP_SUMMARY"
