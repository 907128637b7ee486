// How long `decguard check` takes beside a loop that only parses the same file, and how much memory it needs.
//   node tools/bench/production.js [--records 2000000] [--rounds 5] [--keep FILE] [--window day]
// With DECGUARD_BENCH_PEERS set to a folder where @duckdb/node-api is installed, DuckDB computes the same aggregates too,
// and writes the log as Parquet for `check` to read.
import { execFileSync, spawnSync } from "node:child_process";
import { createWriteStream, existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { LABELS, traffic } from "../../examples/production/traffic.mjs";
import { CLI, median } from "./measure.js";

const { values: flags } = parseArgs({
  options: {
    records: { type: "string", default: "2000000" },
    rounds: { type: "string", default: "5" },
    keep: { type: "string" },
    window: { type: "string" },
  },
});
const records = Number(flags.records);
const peers = fileURLToPath(new URL("production-peers.js", import.meta.url));

const CONTRACT = {
  schema_version: "0.1",
  decision: { name: "ticket_team", type: "choice", options: LABELS },
  evaluation: { confidence_threshold: 0.8 },
  production: { segments: ["locale", "channel"], window: flags.window, segment_requirements: { min_accuracy: 0.5 } },
};

/** Loaded before each contender, to pass on what the whole process used. */
const REPORT_USAGE = `
  if (require("node:worker_threads").isMainThread) {
    process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
  }`;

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
function run(name, args) {
  const start = performance.now();
  const { status, output } = spawnSync(process.execPath, args, { stdio: ["ignore", "pipe", "pipe", "pipe"] });
  const wall = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${name} failed: ${output[2]}`);
  const { counts, calibration } = JSON.parse(output[1]).metrics;
  if (counts.total !== records) throw new Error(`${name} counted ${counts.total} of ${records} records`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]);
  return { wall, cpu: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024, ece: calibration?.ece };
}

const folder = mkdtempSync(join(tmpdir(), "decguard-bench-"));
try {
  const log = flags.keep ?? join(folder, "log.jsonl");
  if (!existsSync(log)) await pipeline(chunks(), createWriteStream(log));
  const [contract, hook] = [join(folder, "decguard.json"), join(folder, "usage.cjs")];
  writeFileSync(contract, JSON.stringify(CONTRACT));
  writeFileSync(hook, REPORT_USAGE);
  const checkOf = (dataset) => [CLI, "check", contract, "--dataset", dataset, "--format", "json"];
  const check = checkOf(log);
  const contenders = {
    "parse only": [peers, "loop", log],
    decguard: check,
    "decguard, 1 thread": [...check, "--workers", "1"],
  };
  if (process.env.DECGUARD_BENCH_PEERS) {
    const parquet = join(folder, "log.parquet");
    execFileSync(process.execPath, [peers, "parquet", log, parquet]);
    contenders["decguard, Parquet"] = checkOf(parquet);
    contenders["decguard, Parquet, 1 thread"] = [...checkOf(parquet), "--workers", "1"];
    contenders.duckdb = [peers, "duckdb", log];
  }
  const names = Object.keys(contenders);
  // Contenders take turns, and each is compared with the loop of its own round.
  const playRound = () => names.map((name) => run(name, ["--require", hook, ...contenders[name]]));
  const rounds = Array.from({ length: Number(flags.rounds) }, playRound);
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
