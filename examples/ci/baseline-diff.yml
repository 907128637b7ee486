# Each push to main stores a report. A pull request is compared with the latest one, under the contract's
# `regression` gates, and gets the result as a comment. Keep the file's name, or change it in the `gh run list` line too.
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
      - uses: actions/cache/restore@v5
        with:
          path: .decguard-cache
          key: decguard-diff-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: decguard-
      - name: Test main's model
        run: npx --no -- decguard test --cache .decguard-cache -o baseline.json -f markdown >> "$GITHUB_STEP_SUMMARY"
        env:
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }} # Whichever variables the contract's backend names.
      - uses: actions/cache/save@v5
        if: ${{ always() }}
        with:
          path: .decguard-cache
          key: decguard-diff-${{ github.run_id }}-${{ github.run_attempt }}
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
      - uses: actions/cache/restore@v5
        with:
          path: .decguard-cache
          key: decguard-diff-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: decguard-
      - name: Test this branch's model
        # A broken gate (exit 1) is left to pull-request.yml. This job fails for a regression, or for an error.
        run: npx --no -- decguard test --cache .decguard-cache -o candidate.json || [ $? = 1 ]
        env:
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }} # Whichever variables the contract's backend names.
      - uses: actions/cache/save@v5
        if: ${{ always() }}
        with:
          path: .decguard-cache
          key: decguard-diff-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Compare
        run: >-
          npx --no -- decguard diff baseline.json candidate.json -c decguard.yaml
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
