// Checks each package as it would be published: its manifest against its files, and its types against its code.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pack } from "./workspace.js";

const CHECKS = {
  publint: (tarball) => `publint run "${tarball}" --strict`,
  attw: (tarball) => `attw "${tarball}" --profile esm-only --no-definitely-typed`,
};

const folder = mkdtempSync(join(tmpdir(), "decguard-"));
try {
  for (const tarball of ["packages", "plugins-example"].flatMap((group) => pack(group, join(folder, group)))) {
    for (const [name, command] of Object.entries(CHECKS)) {
      const { status, stdout, stderr } = spawnSync(command(tarball), { shell: true, encoding: "utf8" });
      console.log(`${name} ${basename(tarball)}: ${status === 0 ? "ok" : `failed\n${stdout}${stderr}`}`);
      if (status !== 0) process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
