// How much a label from `decguard sample` is worth, and whether the intervals hold.
// Usage: node tools/bench/sample.js [FILE], where FILE is a CSV of id, outcome and a p_<label> column for each label.
import { readFileSync } from "node:fs";
import { generatedLog, simulate, withConfidentErrors } from "../../packages/production/test/sample-trials.js";

const TRIALS = 1000;

function readLog(path) {
  const [header, ...rows] = readFileSync(path, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const labels = header.slice(2).map((name) => name.slice("p_".length));
  return rows.map(([id, outcome, ...cells]) => {
    const distribution = cells.map(Number);
    const confidence = Math.max(...distribution);
    const selected = distribution.indexOf(confidence);
    const truth = labels.indexOf(outcome);
    return { id, distribution, confidence, selected, truth, correct: truth === selected };
  });
}

const log = process.argv[2] ? readLog(process.argv[2]) : generatedLog(10_000);
const logs = { "as it is": log, "3% of the confident answers wrong": withConfidentErrors(log, 0.03) };
for (const [name, records] of Object.entries(logs)) {
  console.log(name);
  const metrics = ["accuracy", "recall", "brier", "nll", "ece"];
  console.table(simulate(records, { size: 300, trials: TRIALS, metrics }));
  console.table(simulate(records, { size: 300, trials: TRIALS / 10, metrics: ["macro_f1", "roc_auc"] }));
}
