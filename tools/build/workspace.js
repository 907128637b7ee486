import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const readManifest = (dir) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

/** The folder of each package in `group`, which is `packages` or `plugins-example`. */
export const packagesIn = (group) =>
  readdirSync(join(ROOT, group))
    .map((name) => join(ROOT, group, name))
    .filter((dir) => existsSync(join(dir, "package.json")));

/** Packs a built group into `folder` and returns the tarballs. pnpm pins the siblings and adds the root's LICENSE. */
export const pack = (group, folder) => packWithPnpm(["--filter", `./${group}/*`], folder);

/** Builds the root package, which holds all the others, and returns its tarball. */
export const packSingle = (folder) => packWithPnpm([], folder)[0];

function packWithPnpm(filter, folder) {
  const pnpm = join(ROOT, "node_modules/pnpm/bin/pnpm.cjs");
  const args = [pnpm, ...filter, "pack", "--pack-destination", folder, "--loglevel=error"];
  execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
  return readdirSync(folder)
    .filter((name) => name.endsWith(".tgz"))
    .map((name) => join(folder, name));
}
