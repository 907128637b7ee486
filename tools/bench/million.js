// How test, verify and diff grow from 100,000 cases to a million, on Node's default heap.
//   node tools/bench/million.js [CASES]
import { statSync } from "node:fs";
import { join } from "node:path";
import { project } from "./cases.js";
import { CLI, measure, show } from "./measure.js";

const LARGE = Number(process.argv[2] ?? 1_000_000);
const STEPS = {
  test: ["test", "-o", "baseline.json"],
  "test, second model": ["test", "-b", "other", "-o", "candidate.json"],
  verify: ["report", "baseline.json"],
  diff: ["diff", "baseline.json", "candidate.json", "-o", "diff.json"],
};

async function runAll(count) {
  const cwd = await project(count, {
    backend: { provider: "mock" },
    backends: { other: { provider: "mock", seed: 1 } },
  });
  const results = Object.values(STEPS).map((args) => measure([CLI, ...args], { cwd }));
  console.log(`${count} cases make a report of ${Math.round(statSync(join(cwd, "baseline.json")).size / 2 ** 20)} MB`);
  return results;
}

const [small, large] = [await runAll(LARGE / 10), await runAll(LARGE)];
for (const [index, name] of Object.keys(STEPS).entries()) {
  const times = (large[index].seconds / small[index].seconds).toFixed(1);
  console.log(`${name.padEnd(20)}${show(small[index])} | ${show(large[index])} | ${times} times (target 12)`);
}
