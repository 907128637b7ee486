import { randomStream } from "@decguard/metrics/internal";
import { expect, test } from "vitest";
import { CalibrationTally } from "../src/tallies/calibration.js";
import { simulatedRows, widthAndCoverage } from "./sampling.js";

const even = (labels) => new Array(labels).fill(1);

function expectCovered(figures) {
  for (const [name, { coverage }] of Object.entries(figures)) expect.soft(coverage, name).toBeGreaterThanOrEqual(0.93);
}

test.each([
  [100, { macro_f1: 1.35, brier: 1.35, ece: 1.5 }],
  [500, { macro_f1: 1.2, brier: 1.2, ece: 1.5, nll: 2.5 }],
])("intervals are tight as well as honest at %i cases", (n, widest) => {
  const rows = simulatedRows({ name: "overconfident", priors: even(10), skill: 3, sharpness: 2.5 }, 10_000);
  const figures = widthAndCoverage(rows, { names: Object.keys(widest), n, runs: 400 });
  for (const [name, { width }] of Object.entries(figures)) expect.soft(width, name).toBeLessThan(widest[name]);
  expectCovered(figures);
});

test.each([
  { name: "1% of positives", priors: [99, 1], skill: 2.5, n: 100, names: ["macro_f1", "positive_ece", "brier"] },
  { name: "100 labels", priors: even(100), skill: 3, n: 300, names: ["macro_f1"] },
  { name: "probabilities of 0 and 1", priors: even(3), skill: 3, steps: 1, n: 100, names: ["ece", "brier", "nll"] },
])("intervals cover the truth with $name", ({ n, names, ...model }) => {
  expectCovered(widthAndCoverage(simulatedRows(model, 20_000), { names, n, runs: 150 }));
});

test.each([
  ["even", 1],
  ["mostly near 0", 30],
])("ECE's interval starts at 0 for a calibrated model whose probabilities are %s", (name, power) => {
  const random = randomStream("calibrated", name);
  const lows = Array.from({ length: 300 }, () => {
    const tally = new CalibrationTally(10);
    for (let row = 0; row < 500; row++) {
      const probability = random.next() ** power;
      tally.add(probability, random.next() < probability);
    }
    return tally.interval(0.95)[0];
  });
  expect(lows.filter((low) => low > 0).length / lows.length).toBeLessThan(0.05);
});
