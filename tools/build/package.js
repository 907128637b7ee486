// Builds the package in the working folder. `tsc` keeps the output of deleted sources, so `dist` is cleared first.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
process.exitCode = spawnSync("tsc", { stdio: "inherit", shell: true }).status ?? 1;
