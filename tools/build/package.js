// Builds the package in the working folder: `tsc` checks it and writes the declarations, and esbuild the JavaScript.
// Example plugins are left to `tsc` alone, as a third party would build them.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { bundle, modulesOf, programsOf } from "./bundle.js";

const isPlugin = basename(resolve("..")) !== "packages";

// Neither tool removes the output of a deleted source.
rmSync("dist", { recursive: true, force: true });
process.exitCode =
  spawnSync(isPlugin ? "tsc" : "tsc --emitDeclarationOnly", { stdio: "inherit", shell: true }).status ?? 1;

if (process.exitCode === 0 && !isPlugin) {
  await bundle({ entryPoints: [...modulesOf(".").map(([, source]) => source), ...programsOf(".")], outdir: "dist" });
}
