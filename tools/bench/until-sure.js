// How many calls `--until-sure` makes, and how often its verdict is not that of the full run.
//   node tools/bench/until-sure.js [--seeds 101] [--runs 2000]
import { parseArgs } from "node:util";
import { errorRate, median, population } from "../../packages/sdk/test/stopping.js";

const { values: flags } = parseArgs({
  options: { seeds: { type: "string", default: "101" }, runs: { type: "string", default: "2000" } },
});

const large = population(10_000, 9294);
console.log(`Calls for 10,000 cases with an accuracy of 0.9294, over ${flags.seeds} seeds`);
for (const limit of [0.85, 0.9, 0.96]) {
  const calls = [];
  for (let seed = 1; seed <= Number(flags.seeds); seed++) {
    const report = await large({ requirements: { min_accuracy: limit } }, { untilSure: true, seed });
    calls.push(report.results.length);
  }
  console.log(`  min_accuracy ${limit}: median ${median(calls)}, from ${Math.min(...calls)} to ${Math.max(...calls)}`);
}

// One case more or less changes the full run's verdict, which is the hardest there is to foresee.
const small = population(2000, 1860);
console.log(`Wrong verdicts for 2,000 cases with an accuracy of 0.93, over ${flags.runs} seeds; 5% are allowed`);
for (const limit of [0.9295, 0.93, 0.9305]) {
  const full = await small({ requirements: { min_accuracy: limit } });
  const rate = errorRate(full, Number(flags.runs));
  console.log(`  min_accuracy ${limit}, which is a ${full.status}: ${(100 * rate).toFixed(2)}%`);
}
