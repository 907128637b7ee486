# While main holds changesets, this keeps a pull request open that turns them into versions and changelogs.
# Once none is left, it publishes every version that the registry lacks, but only if a maintainer has set the
# NPM_TOKEN secret. Without that secret nothing is published.
name: Release

on:
  push:
    branches: [main]

permissions: {}

concurrency: release

jobs:
  check:
    uses: ./.github/workflows/ci.yml
    permissions:
      contents: read

  release:
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write # The version branch, and a tag for each published package.
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm run setup
      - uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: ${{ secrets.NPM_TOKEN && 'npm run release:publish' || '' }}
          commit: Version packages
          title: Version packages
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
