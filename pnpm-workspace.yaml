packages:
  - packages/*
  - plugins-example/*
  - examples
  - examples/lending
  - examples/router-app
  - examples/tutorial

engineStrict: true
# Hoisted, the example plugins would be discovered from every folder of the workspace.
hoistWorkspacePackages: false
allowBuilds:
  esbuild: false
  pnpm: false
overrides:
  knip>strip-json-comments: 5.0.3 # Later versions need Node 22.
