import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

export const readManifest = (dir) => JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));

/** The source file that is built into `target`, which is written as in a manifest: `./dist/index.js`. */
export const sourceOf = (dir, target) => join(dir, target.replace(/^\.\/dist\/(.+)\.js$/, "src/$1.ts"));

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
