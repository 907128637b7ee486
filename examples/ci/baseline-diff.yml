# Each push to main stores a report. A pull request is compared with the latest one, under the contract's
# `regression` gates. Keep the file's name, or change it in the `gh run list` line too.
name: DecGuard diff

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch: # Run it on main to replace a baseline that has expired.

permissions:
  contents: read

jobs:
  baseline:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci
      - name: Test main's model
        run: npx --no -- decguard test -o baseline.json -f markdown >> "$GITHUB_STEP_SUMMARY"
        env:
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }} # Whichever variables the contract's backend names.
      - uses: actions/upload-artifact@v6
        with:
          name: decguard-baseline
          path: baseline.json

  diff:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      actions: read # To fetch another run's artifact.
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci
      - name: Find main's latest passing run
        id: main
        # A fork's branch can be called main too, so the runs of pull requests are left out.
        run: |
          id="$(gh run list --workflow baseline-diff.yml --branch main --status success --json databaseId,event \
            --jq 'map(select(.event != "pull_request"))[0].databaseId // error("main has no baseline yet")')"
          echo "run-id=$id" >> "$GITHUB_OUTPUT"
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/download-artifact@v7
        with:
          name: decguard-baseline
          run-id: ${{ steps.main.outputs.run-id }}
          github-token: ${{ github.token }}
      - name: Test this branch's model
        # A broken gate (exit 1) is left to pull-request.yml. This job fails for a regression, or for an error.
        run: npx --no -- decguard test -o candidate.json || [ $? = 1 ]
        env:
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }} # Whichever variables the contract's backend names.
      - name: Compare
        run: >-
          npx --no -- decguard diff baseline.json candidate.json -c decguard.yaml
          -o diff.json -o diff.html -f markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: decguard-diff
          path: diff.*
