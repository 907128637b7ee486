// Every benchmark, one after another, or those that are named: node tools/bench/all.js [NAME…]
// Unless DECGUARD_BENCH_PEERS names a folder that has them, the peers are installed in a temporary one.
import { execSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ALL = [
  "startup",
  "http",
  "calls",
  "fuzz-overhead",
  "fuzz-scaling",
  "growth",
  "million",
  "workers",
  "policy",
  "production",
  "changes",
  "audit",
  "audit-rates",
  "intervals",
  "guarantees",
  "until-sure",
  "sample",
];
const PEERS = "json-rules-engine @duckdb/node-api";
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;

if (!process.env.DECGUARD_BENCH_PEERS && names.some((name) => name === "policy" || name === "production")) {
  const cwd = mkdtempSync(join(tmpdir(), "decguard-peers-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  execSync(`npm install --prefix . --loglevel=error --no-audit --no-fund ${PEERS}`, { cwd, stdio: "inherit" });
  process.env.DECGUARD_BENCH_PEERS = cwd;
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}`);
for (const name of names) {
  console.log(`\n== ${name}`);
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(`${name}.js`, import.meta.url))], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
