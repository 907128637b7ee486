// Packs the built packages into `tarballs/`, and the example plugins into `tarballs/plugins/`.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { pack } from "./workspace.js";

// A tarball of an earlier version would be caught by `npm install tarballs/*.tgz`.
const folder = resolve("tarballs");
rmSync(folder, { recursive: true, force: true });
console.log([...pack("packages", folder), ...pack("plugins-example", join(folder, "plugins"))].join("\n"));
