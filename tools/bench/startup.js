// The command line's start-up against Node's own: `--version`, and `test` on ten cases with the mock backend.
//
//   node tools/bench/startup.js [ROUNDS]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI } from "./measure.js";

const ROUNDS = Number(process.argv[2] ?? 30);
const RUNS = [
  { name: "node -e 0", args: ["-e", "0"] },
  { name: "decguard --version", args: [CLI, "--version"], target: 2.5 },
  { name: "decguard test, 10 cases", args: [CLI, "test"], target: 6 },
];
const CONTRACT = `schema_version: "0.1"
decision: { name: ticket_team, type: choice, options: [billing, shipping] }
backend: { provider: mock, default: { billing: 0.9, shipping: 0.1 } }
dataset: cases.jsonl
requirements: { min_accuracy: 0.9 }
`;

const cwd = mkdtempSync(join(tmpdir(), "decguard-"));
const row = (_, n) => `${JSON.stringify({ id: `case-${n}`, input: `Invoice ${n} is wrong`, expected: "billing" })}\n`;
writeFileSync(join(cwd, "decguard.yaml"), CONTRACT);
writeFileSync(join(cwd, "cases.jsonl"), Array.from({ length: 10 }, row).join(""));

// Extra certificates can triple the time of `node -e 0`, which would flatter both ratios.
const { NODE_EXTRA_CA_CERTS: _certificates, ...env } = process.env;

function milliseconds({ args }) {
  const start = performance.now();
  execFileSync(process.execPath, args, { cwd, env });
  return performance.now() - start;
}

try {
  // The commands take turns, and each keeps its best time: other load on the machine can only add to one.
  const rounds = Array.from({ length: ROUNDS }, () => RUNS.map(milliseconds));
  const best = RUNS.map((_, run) => Math.min(...rounds.map((round) => round[run])));
  for (const [run, { name, target }] of RUNS.entries()) {
    const ratio = target ? `  ${(best[run] / best[0]).toFixed(1)} times Node's (target ${target})` : "";
    console.log(`${name.padEnd(24)}${best[run].toFixed(0).padStart(5)} ms${ratio}`);
  }
  console.log(`The best of ${ROUNDS} rounds (Node ${process.versions.node})`);
} finally {
  rmSync(cwd, { recursive: true });
}
