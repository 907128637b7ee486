# Use this in place of pull-request.yml. It gates a pull request in the same way, then compares that report with main's
# under the contract's `regression` gates, and posts the result as a comment. The model is asked once for both.
# Keep the file's name, or change it in the `gh run list` line too.
name: DecGuard

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch: # Run it on main to replace a baseline that has expired.

permissions:
  contents: read

concurrency:
  group: decguard-${{ github.ref }}
  cancel-in-progress: true # Model calls for an outdated commit are wasted.

jobs:
  # On main, this job's report becomes the baseline.
  gate:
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
      - uses: actions/cache/restore@v5
        with:
          path: .decguard-cache
          key: decguard-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: decguard-
      - name: Test the model
        run: npx --no -- decguard test --all --cache .decguard-cache -o report.json -o report.html -f markdown >> "$GITHUB_STEP_SUMMARY"
        env:
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }} # Whichever variables the contract's backend names.
      - uses: actions/cache/save@v5
        if: ${{ always() }} # The answers of a failed or cancelled run were paid for too.
        with:
          path: .decguard-cache
          key: decguard-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: decguard-report
          path: report.*

  diff:
    needs: gate
    # GitHub counts a skipped job as passed. So this one runs whatever the gate did, and fails if it left no report.
    if: ${{ always() && github.event_name == 'pull_request' }}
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
          name: decguard-report
          path: baseline
          run-id: ${{ steps.main.outputs.run-id }}
          github-token: ${{ github.token }}
      - uses: actions/download-artifact@v7
        with:
          name: decguard-report
          path: candidate
      - name: Compare
        run: >-
          npx --no -- decguard diff baseline/report.json candidate/report.json -c decguard.yaml
          -o diff.json -o diff.html -o diff.md -f markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: decguard-diff
          path: diff.*

  # Only this job may write, and it runs none of the pull request's code. A fork's token cannot comment.
  comment:
    needs: diff
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: decguard-diff
      - run: gh pr comment "$NUMBER" --body-file diff.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
