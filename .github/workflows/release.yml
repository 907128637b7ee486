# While main holds changesets, this keeps a pull request open that turns them into versions and changelogs.
# Once none is left, it publishes every version that the registry lacks, but only if a maintainer has set the
# repository's PUBLISH variable to true. It holds no token: the registry trusts this file by name (docs/releasing.md).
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
      id-token: write # Trusted publishing, and the provenance statement.
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24 # pnpm hands each tarball to the npm beside this Node, which must be 11.5.1 or later.
          check-latest: true
      - run: npm run setup
      - uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: ${{ vars.PUBLISH == 'true' && 'npm run release:publish' || '' }}
          commit: Version packages
          title: Version packages
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NPM_CONFIG_PROVENANCE: "true"
          REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
