import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { readManifest } from "./workspace.js";

/** What a package exports, as pairs of a specifier (`@decguard/sdk/internal`) and its source file. */
export function modulesOf(dir) {
  const { name, exports } = readManifest(dir);
  return Object.entries(exports)
    .filter(([, target]) => target.endsWith(".js"))
    .map(([subpath, target]) => [name + subpath.slice(1), join(dir, "src", `${basename(target, ".js")}.ts`)]);
}

/** The sources that Node starts by their path instead of importing them: the command line, and worker threads. */
export const programsOf = (dir) =>
  readdirSync(join(dir, "src"))
    .filter((name) => /^(bin|.+-worker)\.ts$/.test(name))
    .map((name) => join(dir, "src", name));

/**
 * Joins modules into a few readable files, because Node spends about a millisecond on each file that it imports.
 * Dependencies stay outside, and `import()` stays lazy. Every file lands directly in `outdir`: the sources find
 * `../package.json` and `../dist/NAME-worker.js` from their own URL.
 */
export const bundle = (options) =>
  build({
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20.19",
    entryNames: "[name]",
    logLevel: "warning",
    ...options,
  });
