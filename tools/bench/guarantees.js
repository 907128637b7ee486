// How often the guarantees of `decguard threshold` and `compare` are broken, in populations whose truth is known.
//   node tools/bench/guarantees.js [--datasets 1000]
import { parseArgs } from "node:util";
import { CASCADE_POPULATIONS, simulateCascades } from "../../packages/metrics/test/cascade-guarantee.js";
import {
  LABEL_POPULATIONS,
  RECALL_POPULATIONS,
  simulatePerLabel,
  simulateRecall,
} from "../../packages/metrics/test/guarantees.js";

const { values: flags } = parseArgs({ options: { datasets: { type: "string", default: "1000" } } });

const GUARANTEES = [
  { flag: "--per-label", populations: LABEL_POPULATIONS, simulate: simulatePerLabel, yields: "mean coverage" },
  { flag: "--min-recall", populations: RECALL_POPULATIONS, simulate: simulateRecall, yields: "datasets with a cut" },
  { flag: "compare", populations: CASCADE_POPULATIONS, simulate: simulateCascades, yields: "best cascade's coverage" },
];
const percent = (share) => `${(share * 100).toFixed(1)}%`;

for (const { flag, populations, simulate, yields } of GUARANTEES) {
  for (const population of populations) {
    const found = simulate(population, Number(flags.datasets));
    console.log(
      `${flag}, ${population.name}, ${population.n} cases: broken in ${percent(found.broken)}; ${yields} ${percent(found.yield)}`,
    );
    if (found.broken > 0.05) process.exitCode = 1;
  }
}
