import { wilsonInterval } from "@decguard/metrics";
import { bootstrapInterval, differenceInterval } from "@decguard/metrics/internal";
import { expect, test } from "vitest";
import { binomialUpperBound } from "../src/intervals/binomial.js";
import { normalQuantile, tQuantile } from "../src/intervals/quantiles.js";
import { percentile, percentileInterval } from "../src/percentiles.js";

const upTo = (n) => Array.from({ length: n }, (_, index) => index + 1);

// From Python's statistics.NormalDist.
test.each([
  [0.975, 1.959963984540054],
  [0.005, -2.5758293035489],
  [1e-10, -6.361340902404056],
  [1e-20, -9.262340089798405],
])("the normal quantile at %d", (p, z) => expect(normalQuantile(p)).toBeCloseTo(z, 11));

test.each([0.4, 0.025, 1e-6, 1e-14])("t quantiles at %d match their closed forms", (p) => {
  expect(tQuantile(p, 1) * Math.tan(Math.PI * p)).toBeCloseTo(-1, 10);
  expect(tQuantile(p, 2) / ((2 * p - 1) / Math.sqrt(2 * p * (1 - p)))).toBeCloseTo(1, 10);
  expect(tQuantile(p, 1e8)).toBeCloseTo(normalQuantile(p), 5);
});

test("impossible arguments are refused", () => {
  expect(() => normalQuantile(1)).toThrow("between 0 and 1");
  expect(() => wilsonInterval(1, 2, 95)).toThrow("the confidence level is 95");
  expect(() => wilsonInterval(3, 2)).toThrow("3 out of 2");
});

test("rates at their extremes", () => {
  expect(wilsonInterval(0, 0)).toBeNull();
  expect([wilsonInterval(0, 7)[0], wilsonInterval(7, 7)[1]]).toEqual([0, 1]);
  expect([binomialUpperBound(0, 0, 0.05), binomialUpperBound(5, 5, 0.05)]).toEqual([1, 1]);
});

test("a difference of rates combines the two Wilson intervals", () => {
  const rate = (events, n) => ({ value: events / n, interval: wilsonInterval(events, n) });
  const interval = differenceInterval(rate(56, 70), rate(48, 80));
  expect(interval).toEqual([expect.closeTo(0.0524, 4), expect.closeTo(0.3339, 4)]);
  expect(differenceInterval(rate(0, 0), rate(1, 2))).toBeNull();
});

test.each([0.95, 1 - 1e-6])("the bootstrap of a rate is about as wide as Wilson's interval at %d", (level) => {
  const statistic = ([events, others]) => events / (events + others);
  const [low, high] = bootstrapInterval({ counts: [30_000, 70_000], statistic, range: [0, 1] }, level);
  const wilson = wilsonInterval(30_000, 100_000, level);
  expect(Math.abs((high - low) / (wilson[1] - wilson[0]) - 1)).toBeLessThan(0.15);
});

test("percentiles interpolate linearly", () => {
  expect([0, 0.5, 0.75, 1].map((fraction) => percentile([10, 20, 40, 80], fraction))).toEqual([10, 30, 50, 80]);
  expect([percentile([7], 0.95), percentile([], 0.95)]).toEqual([7, null]);
});

test("a percentile's interval lies between order statistics, and is open above in a small sample", () => {
  expect(percentileInterval(upTo(100), 0.5, 0.95)).toEqual([40, 61]);
  expect(percentileInterval(upTo(71), 0.95, 0.95)[1]).toBeNull();
  expect(percentileInterval(upTo(72), 0.95, 0.95)[1]).toBe(72);
  expect(percentileInterval([3, 4], 0.5, 0.95)).toEqual([0, null]);
});
