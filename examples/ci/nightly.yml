# Holds yesterday's logged decisions to the contract's `production` gates. No model is called.
# Drift is measured from a committed report of a good period:
#   npx --no -- decguard check -d good-week/ -o production-baseline.json
name: DecGuard nightly

on:
  schedule:
    - cron: "17 3 * * *" # UTC
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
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
      - name: Fetch the records
        run: scripts/fetch-decisions.sh logs/ # Your own script: it copies the application's log into that folder.
        env:
          LOG_STORE_TOKEN: ${{ secrets.LOG_STORE_TOKEN }}
      - name: Check yesterday
        run: >-
          npx --no -- decguard check -d logs/ --baseline production-baseline.json
          --since "$(date -u -d yesterday +%F)" --until "$(date -u +%F)"
          -o production.json -o production.html -f markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: decguard-production
          path: production.*
