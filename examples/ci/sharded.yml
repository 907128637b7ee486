# Splits a slow test over four jobs. A shard gives no verdict, so require the `merge` job.
name: DecGuard in shards

on: pull_request

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci
      - name: Test one shard
        run: npx --no -- decguard test --all --shard "$SHARD/$SHARDS" -o "shards/$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }} # Whichever variables the contract's backend names.
      - uses: actions/upload-artifact@v6
        with:
          name: decguard-shard-${{ matrix.shard }}
          path: shards/*.json

  merge:
    needs: shard
    # GitHub counts a skipped job as passed. So this one runs even if a shard did not finish, and fails for the gap.
    if: always()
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
      - uses: actions/download-artifact@v7
        with:
          pattern: decguard-shard-*
          merge-multiple: true
          path: shards
      - name: Judge the whole
        run: npx --no -- decguard merge shards/*.json -o report.json -o report.html -f markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: decguard-report
          path: report.*
