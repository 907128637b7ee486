import { expect, test } from "vitest";
import { randomStream, Spread, stabilityOf } from "../src/internal.js";

function spreadOf(values) {
  const spread = new Spread();
  for (const value of values) spread.add(value);
  return spread;
}

const stability = (now, past) => stabilityOf(spreadOf(now), spreadOf(past), 0.95);

/** Values that cover 0 to 1 evenly, and that NumPy can make too. */
const even = (count, step) => Array.from({ length: count }, (_, at) => (((at + 1) * step) % 10007) / 10007);

// The expected values are from numpy.quantile, searchsorted and bincount, with shares of at least 0.0001.
test.each([
  ["a change of shape", 437, 1203, (u) => u, (u) => u * u, 0.38678329048808463],
  ["empty bins", 900, 700, (u) => 0.002 + 0.03 * u, (u) => 3 * (0.002 + 0.03 * u), 2.623059282261244],
  ["ties", 2000, 3001, (u) => Math.floor(u * 50) - 20, (u) => Math.floor(u * 55) - 20, 0.06832177517504961],
])("the PSI of %s is NumPy's", (_, pastSize, size, before, after, expected) => {
  expect(stability(even(size, 3571).map(after), even(pastSize, 7919).map(before)).psi).toBeCloseTo(expected, 12);
});

test.each([
  ["amounts", (u) => 1e5 * u * u, (u) => 1.2e5 * u * u, 0.052717795909021994],
  ["scores next to 1", (u) => 1 - 1e-6 * u, (u) => 1 - 1e-6 * u * u, 0.381591346514408],
])("more %s than are kept apart give NumPy's PSI within 2%", (_, before, after, expected) => {
  const { psi, isLowerBound } = stability(even(9000, 3571).map(after), even(10_000, 7919).map(before));
  expect(Math.abs(psi / expected - 1)).toBeLessThan(0.02);
  expect(isLowerBound).toBe(false);
});

test("a crowd of unequal values in one bucket makes the PSI a lower bound, and a repeated value does not", () => {
  const far = even(10_000, 7919).map((u) => Math.exp(20 * u));
  const crowd = (from) => even(10_000, 3571).map((u) => from + 1e-4 * u);
  expect(stability([...far, ...crowd(45.4601)], [...far, ...crowd(45.46)]).isLowerBound).toBe(true);
  const withZeros = [...far, ...Array(10_000).fill(0)];
  expect(stability(withZeros, withZeros)).toMatchObject({ psi: 0, isLowerBound: false });
});

test.each([
  ["numbers", (u) => u],
  ["categories, some of them rare", (u) => `c${Math.floor(-3 * Math.log(1 - u))}`],
])("the floor is what two samples of %s give on average", (name, shape) => {
  const random = randomStream(name);
  const sample = () => Array.from({ length: 300 }, () => shape(random.next()));
  const runs = Array.from({ length: 60 }, () => stability(sample(), sample()));
  const total = (key) => runs.reduce((sum, run) => sum + run[key], 0);
  expect(total("floor") / total("psi")).toBeGreaterThan(0.8);
  expect(total("floor") / total("psi")).toBeLessThan(1.25);
});

test.each([
  ["numbers", (u) => u],
  ["a flag", (u) => Number(u < 0.3)],
])("small samples of %s from one population stay within what chance can give", (name, shape) => {
  const random = randomStream(name);
  const sample = () => Array.from({ length: 50 }, () => shape(random.next()));
  const runs = Array.from({ length: 100 }, () => stability(sample(), sample()));
  expect(runs.filter(({ psi }) => psi > 0.1).length).toBeGreaterThan(10);
  expect(runs.filter(({ psi, mostByChance }) => psi > mostByChance).length).toBeLessThanOrEqual(1);
});

test("a move from a repeated value to a lower one shows", () => {
  const codes = (zeros, ones) => [...Array(zeros).fill(0), ...Array(ones).fill(1), ...Array(75).fill(2)];
  expect(stability(codes(20, 5), codes(5, 20)).psi).toBeCloseTo(2 * 0.15 * Math.log(4), 12);
  const capped = (cap) => [...even(100, 7919), ...Array(200).fill(cap)];
  expect(stability(capped(4), capped(5)).psi).toBeGreaterThan(1);
});
