// Runs one task in every package that has it, and prints nothing unless it fails.
import { spawnSync } from "node:child_process";

const { status, stdout, stderr } = spawnSync(`turbo run ${process.argv[2]} --output-logs=errors-only`, {
  shell: true,
  encoding: "utf8",
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});
if (status !== 0) console.error(stdout + stderr);
process.exitCode = status ?? 1;
