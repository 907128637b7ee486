// How long a production check takes beside a loop that only parses the same file, and how much memory it needs.
//   node tools/bench/production.js [--records 2000000] [--rounds 5] [--keep FILE]
// With DUCKDB_DIR set to a folder where @duckdb/node-api is installed, DuckDB computes the same aggregates too.
import { execFileSync } from "node:child_process";
import { createWriteStream, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { traffic } from "../../examples/production/traffic.js";

const { values: flags } = parseArgs({
  options: {
    records: { type: "string", default: "2000000" },
    rounds: { type: "string", default: "5" },
    keep: { type: "string" },
  },
});
const records = Number(flags.records);
const contender = fileURLToPath(new URL("production-contender.js", import.meta.url));

function* chunks() {
  let text = "";
  for (const record of traffic({ seed: 1, count: records, start: "2026-03-02" })) {
    text += `${JSON.stringify(record)}\n`;
    if (text.length < 1 << 16) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** Each run is a new process, timed from outside, so that start-up counts. */
function run(name, log) {
  const start = performance.now();
  const result = JSON.parse(execFileSync(process.execPath, [contender, name, log]));
  if (result.records !== records) throw new Error(`${name} counted ${result.records} of ${records} records`);
  return { ...result, wall: (performance.now() - start) / 1000 };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const folder = mkdtempSync(join(tmpdir(), "decguard-bench-"));
try {
  const log = flags.keep ?? join(folder, "log.jsonl");
  if (!existsSync(log)) await pipeline(chunks(), createWriteStream(log));
  const names = ["parse only", "decguard", "decguard, 1 thread", ...(process.env.DUCKDB_DIR ? ["duckdb"] : [])];
  // Contenders take turns, and each is compared with the loop of its own round.
  const rounds = Array.from({ length: Number(flags.rounds) }, () => names.map((name) => run(name, log)));
  const rows = names.map((name, index) => {
    const figure = (read) => Number(median(rounds.map((round) => read(round[index], round[0]))).toFixed(2));
    const row = {
      "wall s": figure(({ wall }) => wall),
      "wall / loop": figure(({ wall }, loop) => wall / loop.wall),
      "cpu s": figure(({ cpu }) => cpu),
      "cpu / loop": figure(({ cpu }, loop) => cpu / loop.cpu),
      "peak MB": Math.round(Math.max(...rounds.map((round) => round[index].peakMb))),
      ece: rounds[0][index].ece?.toFixed(9) ?? "",
    };
    return [name, row];
  });
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;
  console.log(`${records} records, ${Math.round(statSync(log).size / 2 ** 20)} MB, two segment keys; ${machine}`);
  console.table(Object.fromEntries(rows));
} finally {
  rmSync(folder, { recursive: true });
}
