// A generated project for the benchmarks of golden runs.
import { createWriteStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";

export const LABELS = ["billing", "shipping", "technical"];

export function* cases(count) {
  for (let n = 0; n < count; n++) {
    yield {
      id: `c${n}`,
      input: `I was charged twice for order ${n}. Please look into it.`,
      expected: LABELS[n % 10 < 8 ? 0 : (n % 2) + 1],
    };
  }
}

/** A folder with `count` cases and a contract with these sections. It is removed when the process ends. */
export async function project(count, sections) {
  const cwd = mkdtempSync(join(tmpdir(), "decguard-bench-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  const decision = { name: "team", type: "choice", options: LABELS };
  writeFileSync(
    join(cwd, "decguard.yaml"),
    JSON.stringify({ schema_version: "0.1", decision, dataset: "cases.jsonl", ...sections }),
  );
  function* lines() {
    for (const item of cases(count)) yield `${JSON.stringify(item)}\n`;
  }
  await pipeline(lines(), createWriteStream(join(cwd, "cases.jsonl")));
  return cwd;
}
