import { CATALOGUE, Estimates, ExactRanking, randomStream, Scorecard } from "@decguard/metrics/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BucketedRanking } from "../src/tallies/bucketed-ranking.js";
import { areaUnderRoc, averagePrecision } from "../src/tallies/rank-metrics.js";
import { normal } from "./models.js";

const check = (property) => fc.assert(property, { seed: 1 });
const unit = fc.oneof(
  fc.double({ min: 0, max: 1, noNaN: true }),
  fc.nat(20).map((n) => n / 20),
);
const rows = fc.array(fc.tuple(unit, fc.boolean()));
const mean = (values) => (values.length === 0 ? null : values.reduce((sum, value) => sum + value) / values.length);

function filled(ranking, some) {
  for (const row of some) ranking.add(...row);
  return ranking;
}
const exact = (metric, some) => metric(filled(new ExactRanking(), some).steps())?.value ?? null;

test("ROC AUC is the share of pairs in the right order, ties counted half", () => {
  check(
    fc.property(rows, (some) => {
      const scoresOf = (positive) => some.filter((row) => row[1] === positive).map(([score]) => score);
      const wins = scoresOf(true).flatMap((p) => scoresOf(false).map((n) => (p === n ? 0.5 : Number(p > n))));
      expect(exact(areaUnderRoc, some)).toBe(mean(wins));
    }),
  );
});

test("average precision is the mean precision at each positive's score", () => {
  check(
    fc.property(rows, (some) => {
      const precisionAt = (cut) => mean(some.filter(([score]) => score >= cut).map(([, positive]) => Number(positive)));
      const precisions = some.filter(([, positive]) => positive).map(([score]) => precisionAt(score));
      const bothOccur = precisions.length > 0 && precisions.length < some.length;
      expect(exact(averagePrecision, some)).toEqual(bothOccur ? expect.closeTo(mean(precisions), 12) : null);
    }),
  );
});

describe.each([
  ["ROC AUC", areaUnderRoc],
  ["average precision", averagePrecision],
])("%s", (_, metric) => {
  test("counts a row of weight 3 as three rows", () => {
    check(
      fc.property(rows, rows, (plain, heavy) => {
        const weighted = [...plain, ...heavy.map((row) => [...row, 3])];
        expect(exact(metric, weighted)).toBe(exact(metric, [...plain, ...heavy, ...heavy, ...heavy]));
      }),
    );
  });

  test("moves by a row's influence when that row is given a little more weight", () => {
    const random = randomStream("influence");
    const some = Array.from({ length: 40 }, () => [random.int(15) / 15, random.next() < 0.4]);
    const steps = filled(new ExactRanking(), some).steps();
    const { value, influence } = metric(steps);
    for (const [score, positive] of some) {
      const moved = (exact(metric, [...some, [score, positive, 1e-6]]) - value) / 1e-6;
      expect(moved).toBeCloseTo(influence(steps.scores.indexOf(score), positive), 6);
    }
  });

  const logistic = (x) => 1 / (1 + Math.exp(-x));
  test.each([
    ["spread out", 0.3, logistic],
    ["of rare positives", 0.005, (x) => logistic(2 * x - 8)],
    ["in a narrow band", 0.3, (x) => 0.6 + x / 5000],
    ["pressed against 0 and 1", 0.5, (x) => logistic(12 * (x - 0.7))],
    ["of two decimals", 0.2, (x) => Math.round(100 * logistic(x)) / 100],
  ])("is within 0.001 in buckets, for scores %s", (name, share, scoreOf) => {
    const random = randomStream(name);
    const some = Array.from({ length: 60_000 }, () => {
      const positive = random.next() < share;
      return [scoreOf(normal(random) + (positive ? 1.5 : 0)), positive];
    });
    const bucketed = metric(filled(new BucketedRanking(16_384), some).steps()).value;
    expect(Math.abs(bucketed - exact(metric, some))).toBeLessThan(0.001);
  });
});

test("buckets stay few, and add up to the same state in any order and split, through JSON", () => {
  check(
    fc.property(rows, rows, (left, right) => {
      const whole = filled(new BucketedRanking(4), [...left, ...right]).toJSON();
      const stored = (some) =>
        BucketedRanking.fromJSON(structuredClone(filled(new BucketedRanking(4), some).toJSON()), 4);
      const merged = stored(right.toReversed());
      merged.merge(stored(left));
      expect(merged.toJSON()).toEqual(whole);
      expect(whole.buckets.length).toBeLessThanOrEqual(4);
    }),
  );
});

test("three positives prove little, however many negatives there are", () => {
  const scoring = { type: "noul", labels: 2, bins: 10, confidenceThreshold: null, histograms: false } as const;
  const card = new Scorecard(scoring, [CATALOGUE.roc_auc.measure.part]);
  for (let row = 0; row < 500; row++)
    card.add({ selected: 0, distribution: [1 - row / 500, row / 500], truth: row < 3 ? 0 : 1 });
  const { value, interval } = new Estimates(card, 0.95).of(CATALOGUE.roc_auc);
  expect(value).toBe(1);
  expect(interval[0]).toBeLessThan(0.7);
});

test("NaN is no score", () => expect(() => new ExactRanking().add(Number.NaN, true)).toThrow("not a finite"));
