// How wide the confidence intervals are beside the true spread of the estimate, and how often they hold the truth.
//   node tools/bench/intervals.js [--cases 100,500] [--runs 1000] [--level 0.95] [FILE]
// FILE takes the place of the simulated models. It is a table with a column `outcome`, and `p_LABEL` for each label.
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { openRows } from "../../packages/contracts/dist/internal.js";
import { rowOf, simulatedRows, widthAndCoverage } from "../../packages/metrics/test/sampling.js";

const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: "string", default: "100,500" },
    runs: { type: "string", default: "1000" },
    level: { type: "string", default: "0.95" },
  },
});

const POPULATION = 50_000;
const even = (labels) => new Array(labels).fill(1);
const MODELS = [
  { name: "overconfident, 10 labels", priors: even(10), skill: 3, sharpness: 2.5 },
  { name: "underconfident", priors: [1, 3, 3, 1], skill: 1.5, sharpness: 0.5 },
  { name: "calibrated yes/no", priors: even(2), skill: 1 },
  { name: "1% of positives", priors: [99, 1], skill: 2.5 },
  { name: "50 labels", priors: even(50), skill: 3, sharpness: 1.5 },
  { name: "nearly perfect", priors: even(3), skill: 3.5 },
  { name: "probabilities of 0 and 1", priors: even(3), skill: 2.5, steps: 1 },
];

async function rowsIn(path) {
  const { columns = [], batches } = await openRows(path);
  const labels = columns.filter((column) => column.startsWith("p_"));
  if (labels.length < 2 || !columns.includes("outcome")) {
    throw new Error(`${path} must be a table with a column "outcome", and "p_LABEL" for each label`);
  }
  const rows = [];
  for await (const batch of batches) {
    for (const { line, cells } of batch) {
      const cell = (column) => cells[columns.indexOf(column)];
      const truth = labels.indexOf(`p_${cell("outcome")}`);
      const distribution = labels.map((label) => Number.parseFloat(cell(label)));
      if (truth < 0 || distribution.some(Number.isNaN)) {
        throw new Error(`${path}:${line} needs one of the labels as its outcome, and a probability for each`);
      }
      rows.push(rowOf(distribution, truth));
    }
  }
  return rows;
}

function report(name, rows) {
  const yesNo = rows[0].distribution.length === 2;
  const names = ["accuracy", "macro_f1", "brier", "ece", "nll", ...(yesNo ? ["positive_ece"] : [])];
  const print = (head, cells) => console.log(head.padEnd(26) + cells.map((cell) => cell.padStart(14)).join(""));
  print(name, names);
  for (const n of flags.cases.split(",").map(Number)) {
    const figures = widthAndCoverage(rows, { names, n, runs: Number(flags.runs), level: Number(flags.level) });
    const show = ({ width, coverage }) => `${width.toFixed(2)} ${(100 * coverage).toFixed(1).padStart(5)}%`;
    print(`  ${n} cases`, Object.values(figures).map(show));
  }
}

console.log(`Width over true spread, and coverage, of ${flags.runs} intervals at a level of ${flags.level}`);
for (const path of files) report(basename(path), await rowsIn(path));
if (files.length === 0) for (const model of MODELS) report(model.name, simulatedRows(model, POPULATION));
