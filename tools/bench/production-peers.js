// What production.js compares DecGuard with: node tools/bench/production-peers.js loop|duckdb LOG
// And the same log as DuckDB saves it:     node tools/bench/production-peers.js parquet LOG FILE
import { createReadStream } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { LABELS } from "../../examples/production/traffic.mjs";

async function parseOnly(log) {
  let records = 0;
  let open = "";
  for await (const text of createReadStream(log, "utf8")) {
    const lines = (open + text).split("\n");
    open = lines.pop();
    for (const line of lines) if (JSON.parse(line)) records++;
  }
  return { counts: { total: records } };
}

async function connect() {
  const { DuckDBInstance } = createRequire(join(process.env.DECGUARD_BENCH_PEERS, "index.js"))("@duckdb/node-api");
  return (await DuckDBInstance.create()).connect();
}

async function parquet(log, file) {
  const connection = await connect();
  const records = "SELECT * REPLACE (timestamp::TIMESTAMP AT TIME ZONE 'UTC' AS timestamp) FROM read_ndjson($log)";
  await connection.run(`COPY (${records}) TO $file (FORMAT parquet)`, { log, file });
}

/** The same figures overall and by each key, with no validation, no timestamps and sums in plain doubles. */
async function duckdb(log) {
  const connection = await connect();
  const p = (label) => `probabilities.${label}`;
  const pOf = (field) => `CASE ${field} ${LABELS.map((label) => `WHEN '${label}' THEN ${p(label)}`).join(" ")} END`;
  const result = await connection.runAndReadAll(
    `WITH records AS (
       SELECT metadata.locale, metadata.channel, action, latency_ms, ${pOf("selected")} AS c,
         (selected = outcome)::INT AS correct, -ln(greatest(${pOf("outcome")}, 1e-15)) AS nll,
         ${LABELS.map((label) => `(${p(label)} - (outcome = '${label}')::INT) ** 2`).join(" + ")} AS brier
       FROM read_ndjson($log)
     ), cells AS (
       SELECT locale, channel, ceil((c - 1e-12) * 10) AS bin, count(*) AS n, count(correct) AS known,
         sum(correct - c) AS gap, sum(correct), sum(c), sum(brier), sum(nll) FILTER (correct IS NOT NULL),
         count_if(c >= 0.8), count_if(action = 'abstain'), count_if(action = 'fallback'), sum(latency_ms),
         approx_quantile(c, [0.5, 0.95]), approx_quantile(latency_ms, [0.5, 0.9, 0.95, 0.99])
       FROM records GROUP BY GROUPING SETS ((bin), (locale, bin), (channel, bin))
     ) SELECT * FROM cells`,
    { log },
  );
  const overall = result.getRowObjects().filter(({ locale, channel }) => locale === null && channel === null);
  const sum = (read) => overall.reduce((total, row) => total + Number(read(row)), 0);
  const ece = sum(({ gap }) => Math.abs(gap)) / sum(({ known }) => known);
  return { counts: { total: sum(({ n }) => n) }, calibration: { ece } };
}

const [name, ...files] = process.argv.slice(2);
console.log(JSON.stringify({ metrics: await { loop: parseOnly, duckdb, parquet }[name](...files) }));
