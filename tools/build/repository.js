// Writes where each package's source is into its manifest, just before it is published. The registry refuses a
// provenance statement unless this field names the repository whose workflow made it.
import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { packagesIn, ROOT, readManifest } from "./workspace.js";

const address = process.env.REPOSITORY_URL;
if (!address?.startsWith("https://")) throw new Error("set REPOSITORY_URL to the repository's https:// address");
const url = `git+${address.replace(/(\.git)?\/?$/, ".git")}`;

for (const dir of ["packages", "plugins-example"].flatMap(packagesIn)) {
  const repository = { type: "git", url, directory: relative(ROOT, dir).replaceAll("\\", "/") };
  writeFileSync(join(dir, "package.json"), `${JSON.stringify({ ...readManifest(dir), repository }, null, 2)}\n`);
}
