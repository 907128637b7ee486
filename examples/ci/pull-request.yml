# Fails a pull request whose model breaks the contract. The verdict is the job's summary, and the page an artifact.
name: DecGuard

on: pull_request

permissions:
  contents: read

concurrency:
  group: decguard-${{ github.ref }}
  cancel-in-progress: true # Model calls for an outdated commit are wasted.

jobs:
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
