packages:
  - packages/*
  - plugins-example/*
  - examples
  - examples/lending
  - examples/router-app

engineStrict: true
allowBuilds:
  esbuild: false
  pnpm: false
