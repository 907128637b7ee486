// Packs the built packages into `tarballs/`, the example plugins into `tarballs/plugins/`, and the package that holds
// all the others into `tarballs/single/`.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pack, packSingle } from "./workspace.js";

// A tarball of an earlier version would be caught by `npm install tarballs/*.tgz`.
const folder = resolve("tarballs");
rmSync(folder, { recursive: true, force: true });
const packages = pack("packages", folder);
const plugins = pack("plugins-example", join(folder, "plugins"));
console.log([...packages, ...plugins, packSingle(join(folder, "single"))].join("\n"));
