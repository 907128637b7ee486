import { describe, expect, test } from "vitest";
import { CATALOGUE, Estimates, Forecasts, metricsIn, partsFor, randomStream, Scorecard } from "../src/internal.js";
import { countBounds, meanBounds } from "../src/intervals/full-run.js";

function choose(n, k) {
  let ways = k < 0 || k > n ? 0n : 1n;
  for (let step = 1; step <= k && ways > 0n; step++) ways = (ways * BigInt(n - k + step)) / BigInt(step);
  return ways;
}

/** The chance of seeing from `least` to `most` of `count` marked rows, in whole-number arithmetic. */
function chance(least, most, count, { asked, total }) {
  let ways = 0n;
  for (let seen = least; seen <= most; seen++) ways += choose(count, seen) * choose(total - count, asked - seen);
  return Number((ways * 10n ** 15n) / choose(total, asked)) / 1e15;
}

describe("bounds on a count", () => {
  test.each([
    { asked: 1, total: 7, risk: 0.3 },
    { asked: 20, total: 21, risk: 0.05 },
    { asked: 30, total: 30, risk: 0.05 },
    { asked: 25, total: 90, risk: 0.001 },
    { asked: 40, total: 400, risk: 1e-6 },
  ])("hold exactly the counts that $asked of $total rows do not rule out", (draw) => {
    const { asked, risk } = draw;
    for (let seen = 0; seen <= asked; seen++) {
      const [low, high] = countBounds(seen, draw);
      expect(chance(0, seen, high, draw)).toBeGreaterThan(risk / 2);
      expect(chance(0, seen, high + 1, draw)).toBeLessThanOrEqual(risk / 2);
      expect(chance(seen, asked, low, draw)).toBeGreaterThan(risk / 2);
      expect(chance(seen, asked, low - 1, draw)).toBeLessThanOrEqual(risk / 2);
    }
  });

  test("refuse weighted rows, which are no draw", () => {
    expect(() => countBounds(2.5, { asked: 10, total: 20, risk: 0.05 })).toThrow("is not a draw");
  });
});

test("a mean at the end of its range is bounded by the chance of missing every other value", () => {
  const [low, high] = meanBounds(0, 100, [0, 2], { asked: 100, total: 1000, risk: 0.02 });
  expect(low).toBe(0);
  expect(high).toBeCloseTo(2 * (1 - 0.01 ** (1 / 100)), 12);
});

describe("every measure that bounds the full run", () => {
  const scoring = { type: "score", labels: 3, bins: 10, confidenceThreshold: 0.7, histograms: false };
  const metrics = metricsIn("check").filter(({ measure }) => measure.fullRun);
  const random = randomStream("full run");
  // Some rows have no answer or no label, and one label is rare.
  const rows = Array.from({ length: 600 }, () => {
    if (random.next() < 0.05) return { selected: undefined };
    const actual = random.next() < 0.03 ? 2 : random.int(2);
    const selected = random.next() < 0.8 ? actual : random.int(3);
    const truth = random.next() < 0.2 ? undefined : actual;
    const confidence = 0.4 + 0.6 * random.next();
    const action = random.pick(["accept", "accept", "abstain", "fallback", "human_review"]);
    const distribution = [0, 1, 2].map((label) => (label === selected ? confidence : (1 - confidence) / 2));
    const correct = truth === undefined ? undefined : truth === selected;
    return { selected, truth, correct, confidence, distribution, action, fallback: action === "fallback" };
  });
  function cardOf(some) {
    const card = new Scorecard(scoring, partsFor([...metrics, CATALOGUE.error_rate], scoring));
    for (const row of some) card.add(row);
    return card;
  }
  const full = new Estimates(cardOf(rows), 0.95);
  const settings = { confidenceLevel: 0.95, total: rows.length, risk: 0.1, fewestRows: 0 };
  const draws = Array.from({ length: 200 }, (_, n) => random.shuffle(rows).slice(0, [50, 200, 550, 599][n % 4]));
  const forecasts = draws.map((some) => new Forecasts(cardOf(some), settings));
  const misses = (bounds, values) => bounds && values.some((x) => x < bounds[0] - 1e-12 || x > bounds[1] + 1e-12);

  test.each(metrics.map((metric) => [metric.name, metric]))("%s keeps its risk, and says something", (_, metric) => {
    for (const label of metric.perLabel ? [0, 1, 2] : [undefined]) {
      const { value, interval } = full.of(metric, label);
      const all = forecasts.map((part) => part.of(metric, label).forecast);
      const wrong = all.filter((one) => misses(one.bounds(), [value]) || misses(one.intervalBounds(), interval));
      expect(wrong.length).toBeLessThanOrEqual(settings.risk * all.length);
      const [low, high] = all[3].bounds();
      expect(high - low).toBeLessThan(metric === CATALOGUE.nll ? 1.5 : 0.25);
    }
  });

  test("the bounds of a count never miss", () => {
    const { value } = full.of(CATALOGUE.error_rate);
    expect(forecasts.filter((part) => misses(part.of(CATALOGUE.error_rate).forecast.bounds(), [value]))).toEqual([]);
  });
});
