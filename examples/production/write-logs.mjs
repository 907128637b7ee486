// Writes healthy.jsonl and drifted.jsonl beside this file: node write-logs.mjs [RECORDS]
import { writeFileSync } from "node:fs";
import { traffic } from "./traffic.mjs";

const count = Number(process.argv[2] ?? 600);
const logs = {
  "healthy.jsonl": traffic({ seed: 1, count, start: "2026-03-02" }),
  "drifted.jsonl": traffic({ seed: 2, count, start: "2026-03-09", drift: { it: 0.2 } }),
};
for (const [name, records] of Object.entries(logs)) {
  const lines = Array.from(records, (record) => `${JSON.stringify(record)}\n`);
  writeFileSync(new URL(name, import.meta.url), lines.join(""));
}
