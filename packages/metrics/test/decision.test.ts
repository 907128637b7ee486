import { CATALOGUE, randomStream } from "@decguard/metrics/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { NLL_RANGE } from "../src/losses.js";
import { answer, simulatedCase } from "./models.js";
import { compared, measured, scored } from "./scoring.js";

const RANGES = { ordinal_mae: [0, 3], quadratic_kappa: [-1, 1], brier: [0, 2], nll: NLL_RANGE };

function tallies(options, rows) {
  const pairs = rows.map(({ before, after, expected }) => [scored(before, expected), scored(after, expected)]);
  const run = (side) =>
    measured(
      options,
      pairs.map((pair) => pair[side]),
    );
  return { baseline: run(0), candidate: run(1), paired: compared(options, pairs) };
}

const values = (run) => run.values;

function simulate(seed, n, labels, change) {
  const random = randomStream(seed);
  return Array.from({ length: n }, () => {
    const { expected, logits } = simulatedCase(random, { priors: Array(labels).fill(1), skill: 2 });
    return { expected, before: answer(random, logits, {}), after: answer(random, logits, change) };
  });
}

test.each([
  ["noul", 2],
  ["score", 4],
])("%s intervals hold the estimate, stay in range and ignore the order of rows", (type, labels) => {
  const options = { type, labels, bins: 10 };
  const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 40 }), (seed, n) => {
    const rows = simulate(seed, n, labels, { noise: 3 });
    const { baseline, candidate, paired } = tallies(options, rows);
    const [before, after] = [values(baseline), values(candidate)];
    const intervals = candidate.intervals;
    const changes = paired.intervals;
    for (const [name, [low, high]] of Object.entries(intervals)) {
      const [min, max] = RANGES[name] ?? [0, 1];
      expect(min - 1e-12 <= low && low <= after[name] && after[name] <= high && high <= max, name).toBe(true);
    }
    for (const [name, [low, high]] of Object.entries(changes)) {
      const change = after[name] - before[name];
      expect(low - 1e-12 <= change && change <= high + 1e-12, name).toBe(true);
    }
    const reversed = tallies(options, rows.toReversed());
    expect(values(reversed.candidate)).toEqual(after);
    expect([reversed.candidate.intervals, reversed.paired.intervals]).toEqual([intervals, changes]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each(["choice", "noul", "score"])("a %s with no cases has nulls and no intervals", (type) => {
  const { baseline, paired } = tallies({ type, labels: 2, bins: 10 }, []);
  expect(new Set(Object.values(values(baseline)))).toEqual(new Set([null]));
  expect([baseline.estimates.card.rows, baseline.intervals, paired.intervals, paired.correctness.mcnemarP]).toEqual([
    0,
    {},
    {},
    null,
  ]);
  expect(baseline.estimates.of(CATALOGUE.recall, 1)).toMatchObject({ value: null, interval: null, basis: { n: 0 } });
});

test.each(["noul", "score"])("20 faultless %s cases give wide intervals, alone and against themselves", (type) => {
  const rows = Array.from({ length: 20 }, (_, row) => {
    const sure = { distribution: [1 - (row % 2), row % 2], selected: row % 2 };
    return { before: sure, after: sure, expected: row % 2 };
  });
  const { baseline, paired } = tallies({ type, labels: 2, bins: 10 }, rows);
  for (const [low, high] of [baseline, paired].flatMap((tally) => Object.values(tally.intervals))) {
    expect(high - low).toBeGreaterThan(0.15);
  }
  expect(paired.correctness.mcnemarP).toBe(1);
});

test("a model that really got worse is told from chance on every metric", () => {
  const { paired } = tallies({ type: "choice", labels: 3, bins: 10 }, simulate(1, 1000, 3, { noise: 4 }));
  const { accuracy, macro_f1, ece, brier, nll } = paired.intervals;
  expect(Math.max(accuracy[1], macro_f1[1])).toBeLessThan(0);
  expect(Math.min(ece[0], brier[0], nll[0])).toBeGreaterThan(0);
  expect(paired.correctness.lost).toBeGreaterThan(paired.correctness.gained);
  expect(paired.correctness.mcnemarP).toBeLessThan(1e-6);
});

test("intervals narrow with many cases", () => {
  const { baseline } = tallies({ type: "noul", labels: 2, bins: 10 }, simulate(1, 20_000, 2, {}));
  for (const [low, high] of Object.values(baseline.intervals)) expect(high - low).toBeLessThan(0.03);
});
