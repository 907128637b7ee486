// Every command at a usual size, and at ten times that in one dimension at a time. It exits with 1 if a command's CPU
// time, peak memory or output grows much faster than its data.
//   node tools/bench/growth.js [DIMENSION…] [STEP…]
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomStream } from "../../packages/metrics/dist/internal.js";
import { runTest } from "../../packages/sdk/dist/index.js";
import { CLI, measure } from "./measure.js";

const USUAL = { cases: 1000, labels: 10, fields: 10, segments: 20, windows: 30, reports: 3 };
const RECORDS_PER_CASE = 10;
/** Ten times the data may cost this many times as much. Quadratic growth would give 100. */
const MOST_TIMES = 20;
/** What a run takes beyond start-up counts as at least this much, since less is lost in the noise. */
const FLOORS = { cpuSeconds: 0.2, megabytes: 20, kilobytes: 1 };

const names = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);
const forEachReport = (size, words) => names("m", size.reports).map(words).join(" ");
const AUDIT = "audit table.csv --target y --protected group";

/**
 * Each step's command line, and the dimensions besides `cases` that it reads. It writes `STEP.json`, or the files in
 * `writes`, and it `needs` the files of earlier steps.
 */
const STEPS = {
  init: { line: "init new --from cases.jsonl", reads: "labels fields", writes: [] },
  validate: { line: "validate", reads: "labels fields", writes: [] },
  export: { line: "export", reads: "labels", writes: ["policy.ts"] },
  run: { line: "run decguard.yaml hello", reads: "labels" },
  test: { line: "test --module model.mjs", reads: "labels fields segments" },
  models: {
    line: (size) => `test ${forEachReport(size, (name) => `-b ${name}`)} -o {backend}.json`,
    reads: "reports",
    writes: [],
  },
  fuzz: { line: (size) => `fuzz --sample ${size.cases / 10}`, reads: "labels fields" },
  replay: { line: "replay fuzz.json", reads: "labels fields", needs: ["fuzz"] },
  views: {
    line: "report test.json",
    reads: "labels fields segments",
    needs: ["test"],
    writes: ["t.md", "t.xml", "t.html"],
  },
  diff: {
    line: "diff test.json m0.json -c decguard.yaml",
    reads: "labels segments",
    needs: ["test", "models"],
    writes: ["d.json", "d.html"],
  },
  compare: {
    line: (size) => `compare test.json ${forEachReport(size, (name) => `${name}.json`)} --max-error 0.3`,
    reads: "labels reports",
    needs: ["test", "models"],
    writes: ["c.json", "c.html"],
  },
  calibrate: { line: "calibrate test.json", reads: "labels", needs: ["test"] },
  threshold: { line: "threshold test.json --max-error 0.3 --per-label", reads: "labels", needs: ["test"] },
  merge: {
    line: (size) => `merge ${names("shard", size.reports).join(".json ")}.json`,
    reads: "reports",
    prepare: writeShards,
  },
  check: { line: "check -d log.jsonl --workers 1", reads: "labels segments windows" },
  drift: {
    line: "check -d log.jsonl --workers 1 --baseline check.json",
    reads: "labels segments windows",
    needs: ["check"],
    writes: ["p.md", "p.html"],
  },
  sample: {
    line: (size) => `sample -d log.jsonl --workers 1 --size ${size.cases / 5}`,
    reads: "labels segments",
    writes: ["s.csv"],
  },
  champion: {
    line: `${AUDIT} --prediction p --champion old --reference table.csv`,
    reads: "labels fields segments",
    writes: ["a.json", "a.html"],
  },
  live: { line: `${AUDIT} --ignore p --ignore old --module model.mjs`, reads: "labels fields segments" },
};

/** A model that is mostly right: the first field gives the label away, and the second says how sure it is. */
const MODEL = `export default ({ input, decision: { labels } }) => {
  const selected = "label" + (Math.floor(input.f0) % labels.length);
  const top = 0.55 + (input.f1 % 100) / 250;
  return Object.fromEntries(labels.map((label) => [label, label === selected ? top : (1 - top) / (labels.length - 1)]));
};`;

function writeProject(cwd, size) {
  const random = randomStream(0, "growth");
  const labels = names("label", size.labels);
  const fields = names("f", size.fields);
  const write = (name, lines) => writeFileSync(join(cwd, name), `${lines.join("\n")}\n`);
  const draw = () => {
    const input = Object.fromEntries(fields.map((field) => [field, random.int(100_000) / 100]));
    const selected = labels[Math.floor(input.f0) % labels.length];
    const top = 0.55 + (input.f1 % 100) / 250;
    const truth = random.next() < top ? selected : random.pick(labels);
    return { input, selected, top, truth, group: `group${random.int(size.segments)}` };
  };

  const rows = Array.from({ length: size.cases }, draw);
  const asCase = ({ input, truth, group }, n) =>
    JSON.stringify({ id: `c${n}`, input, expected: truth, metadata: { group } });
  write("cases.jsonl", rows.map(asCase));
  const asCells = ({ input, group, truth, selected }) => [
    ...Object.values(input),
    group,
    truth,
    selected,
    random.pick([truth, labels[0]]),
  ];
  write("table.csv", [[...fields, "group", "y", "p", "old"], ...rows.map(asCells)]);
  const asRecord = ({ selected, top, truth, group }, n) =>
    JSON.stringify({
      id: `r${n}`,
      timestamp: new Date(Date.UTC(2025, 0, 1 + (n % size.windows))),
      probabilities: Object.fromEntries(
        labels.map((label) => [label, label === selected ? top : (1 - top) / (labels.length - 1)]),
      ),
      outcome: truth,
      metadata: { group },
    });
  write(
    "log.jsonl",
    Array.from({ length: size.cases * RECORDS_PER_CASE }, (_, n) => asRecord(draw(), n)),
  );
  write("model.mjs", [MODEL]);

  const stable = { max_flip_rate: 0 };
  const contract = {
    schema_version: "0.1",
    decision: { name: "team", type: "choice", options: labels },
    dataset: "cases.jsonl",
    backend: { provider: "mock" },
    backends: Object.fromEntries(names("m", size.reports).map((name, seed) => [name, { provider: "mock", seed }])),
    evaluation: { segment_by: ["group"] },
    requirements: { min_accuracy: 0.5, min_macro_f1: 0.5 },
    segment_requirements: { min_accuracy: 0.5 },
    regression: { max_accuracy_drop: 0.02 },
    properties: { numeric_noise: stable, key_order: stable, option_order: stable, label_format: stable },
    policy: { routes: [{ when: { confidence_gte: 0.8 }, action: "accept" }, { action: "human_review" }] },
    production: {
      segments: ["group"],
      window: "day",
      requirements: { min_accuracy: 0.5 },
      segment_requirements: { min_accuracy: 0.5 },
    },
  };
  write("decguard.yaml", [JSON.stringify(contract)]);
}

async function writeShards(cwd, { reports: count }) {
  for (const [n, name] of names("shard", count).entries()) {
    await runTest(join(cwd, "decguard.yaml"), { shard: { index: n + 1, count }, output: join(cwd, `${name}.json`) });
  }
}

/** Runs the steps, and those that they need, in a new project of this size. */
async function runSteps(steps, size) {
  const cwd = mkdtempSync(join(tmpdir(), "decguard-bench-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  writeProject(cwd, size);
  const results = {};
  for (const name of new Set(steps.flatMap((step) => [...(STEPS[step].needs ?? []), step]))) {
    const { line, prepare, writes = [`${name}.json`] } = STEPS[name];
    await prepare?.(cwd, size);
    const words = (typeof line === "string" ? line : line(size)).split(" ");
    const run = measure([CLI, ...words, ...writes.flatMap((file) => ["-o", file])], { cwd, exitCodes: [0, 1] });
    const bytes = writes.reduce((sum, file) => sum + statSync(join(cwd, file)).size, run.stdout.length);
    results[name] = { ...run, kilobytes: bytes / 1024 };
  }
  return results;
}

/** Those of `all` that the command line names, or all of them if it names none. */
function chosen(all) {
  const named = all.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : all;
}

const reads = (step, dimension) => dimension === "cases" || STEPS[step].reads.includes(dimension);
const dimensions = chosen(Object.keys(USUAL));
const steps = chosen(Object.keys(STEPS)).filter((step) => dimensions.some((dimension) => reads(step, dimension)));
const startUp = { ...(await runSteps(["export"], USUAL)).export, kilobytes: 0 };
const usual = await runSteps(steps, USUAL);

for (const dimension of dimensions) {
  console.log(`\n${dimension}: ${USUAL[dimension]} and ${10 * USUAL[dimension]}`);
  const affected = steps.filter((step) => reads(step, dimension));
  const large = await runSteps(affected, { ...USUAL, [dimension]: 10 * USUAL[dimension] });
  for (const step of affected) {
    const columns = Object.entries({ cpuSeconds: "s of CPU", megabytes: "MB", kilobytes: "kB out" }).map(
      ([figure, unit]) => {
        const both = [usual[step][figure], large[step][figure]];
        const [before, after] = both.map((value) => Math.max(FLOORS[figure], value - startUp[figure]));
        const isTooFast = after / before > MOST_TIMES;
        if (isTooFast) process.exitCode = 1;
        const shown = both.map((value) => value.toFixed(figure === "cpuSeconds" ? 1 : 0)).join(" to ");
        return `${shown} ${unit} (${(after / before).toFixed(1)}${isTooFast ? ", TOO FAST" : ""})`.padEnd(34);
      },
    );
    console.log(`  ${step.padEnd(11)}${columns.join("").trimEnd()}`);
  }
}
