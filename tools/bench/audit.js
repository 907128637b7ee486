// The whole audit suite against reading its table: node tools/bench/audit.js [ROWS]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openSuite, readAuditTable } from "../../packages/audit/dist/internal.js";
import { auditSchema, openRows } from "../../packages/contracts/dist/internal.js";
import { randomStream } from "../../packages/metrics/dist/internal.js";

const ROWS = Number(process.argv[2] ?? 100_000);
const ROUNDS = 3;
const MOST_TIMES = 10;
const WORDS = "please check why my last payment of this month was held and when it will arrive".split(" ");

const OUTCOMES = {
  binary: (random, p) => [random.next() < p ? "yes" : "no", p.toFixed(4)],
  regression: (random, p) => [(100 * p + 20 * random.next()).toFixed(2), (100 * p + 10).toFixed(2)],
};

/** Twenty features: fourteen numbers, five categories (two of them protected) and a sentence. */
function writeTable(path, task) {
  const random = randomStream(path.slice(-8), task);
  const header = [
    ...Array.from({ length: 14 }, (_, i) => `x${i}`),
    "sex",
    "region",
    "c0",
    "c1",
    "c2",
    "note",
    "y",
    "p",
  ];
  const rows = Array.from({ length: ROWS }, () => {
    const numbers = Array.from({ length: 14 }, () => random.next());
    const categories = [2, 12, 3, 8, 40].map((levels) => `level ${random.int(levels)}`);
    const note = Array.from({ length: 8 }, () => random.pick(WORDS)).join(" ");
    const outcome = OUTCOMES[task](random, (numbers[0] + numbers[1] + numbers[2]) / 3);
    return [...numbers.map((number) => (number * 1000).toFixed(2)), ...categories, note, ...outcome];
  });
  writeFileSync(path, [header, ...rows].map((cells) => cells.join(",")).join("\n"));
}

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}

async function parseOnly(path) {
  let rows = 0;
  for await (const batch of (await openRows(path)).batches) rows += batch.length;
  return rows;
}

const folder = mkdtempSync(join(tmpdir(), "decguard-bench-"));
try {
  writeFileSync(join(folder, "card.yaml"), "intended_use: a benchmark\n");
  for (const task of Object.keys(OUTCOMES)) {
    const table = join(folder, "rows.csv");
    writeTable(table, task);
    writeTable(join(folder, "training.csv"), task);
    const settings = auditSchema.parse({
      target: "y",
      prediction: "p",
      protected: ["sex", "region"],
      reference: "training.csv",
      model_card: "card.yaml",
      include_plugins: false,
      checks: { performance_thresholds: { min_score: 0.1 } },
    });
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      const [parse] = await timed(() => parseOnly(table));
      const [read, { context }] = await timed(() => readAuditTable(table, settings, folder));
      const checks = await openSuite(settings, { baseDir: folder });
      const [suite, { incomplete }] = await timed(() => checks.run(context));
      if (incomplete) throw new Error(incomplete);
      rounds.push({ parse, read, suite, times: suite / parse });
    }
    const { parse, read, suite, times } = rounds.sort((a, b) => a.times - b.times)[Math.floor(ROUNDS / 2)];
    console.log(
      `${task}, ${ROWS} rows and as many in the reference: parsing the table ${parse.toFixed(2)} s, ` +
        `loading both ${read.toFixed(2)} s, the suite ${suite.toFixed(2)} s (${times.toFixed(1)} times the parse)`,
    );
    if (times >= MOST_TIMES) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
