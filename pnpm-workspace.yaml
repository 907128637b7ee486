packages:
  - packages/*
  - plugins-example/*
  - examples
  - examples/router-app

engineStrict: true
allowBuilds:
  esbuild: false
  pnpm: false
