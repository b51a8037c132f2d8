name: Public checks
on: push
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "GRADING_PYTHON"
      - run: python -m pip install -r requirements.txt
      - name: Check, and show the report as this run's summary
        shell: bash
        run: |
          python lab.py check > "$RUNNER_TEMP/report.txt" || status=$?
          cat "$RUNNER_TEMP/report.txt"
          sed 's/^/    /' "$RUNNER_TEMP/report.txt" >> "$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"
