import { CATALOGUE, f1Of, Moments } from "@decguard/metrics/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { boundedMeanInterval } from "../src/intervals/mean.js";
import { percentile } from "../src/percentiles.js";
import { binOf, CalibrationTally } from "../src/tallies/calibration.js";
import { ConfusionTally } from "../src/tallies/confusion.js";
import { LogHistogram } from "../src/tallies/log-histogram.js";

const check = (property) => fc.assert(property, { seed: 1 });
const unit = fc.oneof(
  fc.double({ min: 0, max: 1, noNaN: true }),
  fc.nat(20).map((n) => n / 20),
);
const size = fc.oneof(fc.constant(0), fc.double({ min: 1e-9, max: 1e12, noNaN: true }));

const macroF1 = CATALOGUE.macro_f1.measure;

function filled(tally, rows) {
  for (const row of rows) tally.add(...row);
  return tally;
}

test.each([
  { kind: Moments, row: [fc.double({ min: -1e100, max: 1e100, noNaN: true })], read: (t) => [t.mean, t.variance] },
  { kind: ConfusionTally, size: 4, row: [fc.nat(3), fc.nat(3)], read: (t) => [t.n, macroF1.interval(t, 0.9)] },
  { kind: CalibrationTally, size: 10, row: [unit, fc.boolean()], read: (t) => [t.correct, t.interval(0.9)] },
  { kind: LogHistogram, row: [size], read: (t) => [t.n, t.percentile(0.5)] },
])("$kind.name adds up in any order and split, through JSON", ({ kind, size, row, read }) => {
  const rows = fc.array(fc.tuple(...row));
  check(
    fc.property(rows, rows, (left, right) => {
      const whole = filled(new kind(size), [...left, ...right]);
      const merged = kind.fromJSON(JSON.parse(JSON.stringify(filled(new kind(size), right.toReversed()))));
      read(merged);
      merged.merge(kind.fromJSON(structuredClone(filled(new kind(size), left).toJSON())));
      expect(JSON.stringify(merged)).toBe(JSON.stringify(whole));
      expect(read(merged)).toEqual(read(whole));
    }),
  );
});

test("tallies of different shapes do not merge", () => {
  expect(() => new ConfusionTally(2).merge(new ConfusionTally(3))).toThrow("2 and 3 labels");
  expect(() => new CalibrationTally(10).merge(new CalibrationTally(15))).toThrow("10 and 15 bins");
});

describe("moments", () => {
  const of = (...values) =>
    filled(
      new Moments(),
      values.map((value) => [value]),
    );

  test("large values that lie close together keep their variance", () => {
    expect(of(1e15 + 1, 1e15 + 2, 1e15 + 3)).toMatchObject({ n: 3, mean: 1e15 + 2, variance: 1 });
    expect(of(0.1, 0.1, 0.1)).toMatchObject({ mean: 0.1, variance: 0 });
  });

  // From scipy.stats.beta.ppf: Clopper and Pearson's interval for 2 of 10.
  test("values at the two ends of their range get the exact interval of a rate", () => {
    const interval = boundedMeanInterval(of(2, 2, 0, 0, 0, 0, 0, 0, 0, 0), 0.95, [0, 2]);
    expect(interval).toEqual([expect.closeTo(2 * 0.02521072632683337, 9), expect.closeTo(2 * 0.5560954623076415, 9)]);
  });

  test.each([20, 20.5])("%d equal values leave room for those that may have been missed", (n) => {
    const missed = 1 - 0.025 ** (1 / n);
    const interval = boundedMeanInterval({ n, mean: 1, variance: 0 }, 0.95, [0, 30]);
    expect(interval).toEqual([expect.closeTo(1 - missed, 9), expect.closeTo(1 + 29 * missed, 9)]);
  });

  test("many values get z standard errors to each side", () => {
    const [low, high] = boundedMeanInterval({ n: 1e8, mean: 1, variance: 4 }, 0.95, [0, 30]);
    expect([(1 - low) / 2e-4, (high - 1) / 2e-4]).toEqual([expect.closeTo(1.96, 1), expect.closeTo(1.96, 1)]);
  });

  test("what cannot be computed is null", () => {
    expect(of()).toMatchObject({ mean: null, variance: null });
    expect(boundedMeanInterval(of(), 0.95, [0, 2])).toBeNull();
    expect(boundedMeanInterval(of(1), 0.95, [0, 2])).toEqual([0, 2]);
    expect(of(1e200, 1e200)).toMatchObject({ mean: 1e200, variance: null });
  });
});

describe("confusion", () => {
  test("a label that is never selected, or never seen, has nulls", () => {
    const tally = filled(new ConfusionTally(3), [
      [0, 0, 3],
      [0, 1],
    ]);
    const { precision, recall, balanced_accuracy } = CATALOGUE;
    const perLabel = [0, 1, 2].map((label) => ({
      precision: precision.measure.value(tally, label),
      recall: recall.measure.value(tally, label),
      f1: f1Of(tally.margin(label)),
      support: recall.measure.rows(tally, label),
    }));
    expect(perLabel).toEqual([
      { precision: 0.75, recall: 1, f1: 6 / 7, support: 3 },
      { precision: null, recall: 0, f1: 0, support: 1 },
      { precision: null, recall: null, f1: null, support: 0 },
    ]);
    expect([macroF1.value(tally), balanced_accuracy.measure.value(tally)]).toEqual([3 / 7, 0.5]);
    expect(precision.measure.interval(tally, 0.95, 1)).toBeNull();
    expect(recall.measure.interval(tally, 0.95, 1)).toEqual([0, expect.closeTo(0.7935, 4)]);
  });

  test("10,000 labels store only the cells that occur", () => {
    expect(
      filled(new ConfusionTally(10_000), [
        [9998, 9999],
        [0, 0],
      ]).cells(),
    ).toEqual([
      { expected: 0, selected: 0, count: 1 },
      { expected: 9999, selected: 9998, count: 1 },
    ]);
  });

  test("a label that a small sample lacks widens macro F1's interval, and one that never comes does not", () => {
    const low = (labels, n) => macroF1.interval(filled(new ConfusionTally(labels), [[0, 0, n]]), 0.95)[0];
    expect(low(2, 20)).toBeLessThan(low(1, 20) - 0.1);
    expect(low(2, 2000)).toBe(low(1, 2000));
  });

  test("kappa is null when only one level occurs", () => {
    expect(CATALOGUE.quadratic_kappa.measure.value(filled(new ConfusionTally(5), [[3, 3, 7]]))).toBeNull();
  });

  test.each([-1, 3, 0.5])("position %d is refused", (label) => {
    expect(() => new ConfusionTally(3).add(label, 0)).toThrow("not the position");
  });
});

describe("calibration", () => {
  test("a value on an edge belongs below it", () => {
    for (const bins of [1, 3, 10, 15, 100]) {
      for (let edge = 1; edge <= bins; edge++) expect(binOf(edge / bins, bins)).toBe(edge - 1);
    }
    expect([0, 0.07 + 1e-9, 1.0005].map((confidence) => binOf(confidence, 100))).toEqual([0, 7, 99]);
  });

  test("bins, floor and interval", () => {
    const tally = filled(
      new CalibrationTally(2),
      Array.from({ length: 400 }, (_, i) => [0.9, i < 240]),
    );
    expect(tally.reliability()).toEqual([
      { lower: 0, upper: 0.5, count: 0, mean_confidence: null, accuracy: null },
      { lower: 0.5, upper: 1, count: 400, mean_confidence: 0.9, accuracy: 0.6 },
    ]);
    const floor = Math.sqrt((2 / Math.PI) * 36) / 400;
    expect(tally.eceFloor).toBeCloseTo(floor, 12);
    // The upper end is Wilson's for 160 errors in 400, less the 0.1 that the model owns up to.
    expect(tally.interval(0.95)).toEqual([expect.closeTo(0.24597, 5), expect.closeTo(0.44874 - 0.1, 5)]);
  });

  test("fractional weights, and weights of 0, give an interval as wide as so few cases call for", () => {
    const tally = filled(new CalibrationTally(10), [
      [0.95, true, 0.7],
      [0.95, false, 0.2],
      [0.6, true, 1.4],
      [0.3, true, 0],
    ]);
    const [low, high] = tally.interval(0.95);
    expect([low, high > tally.ece + 0.3, high <= 1]).toEqual([0, true, true]);
  });

  test("a confidence above 1 counts as 1", () => {
    expect(filled(new CalibrationTally(10), [[1.0005, true]])).toMatchObject({ ece: 0, eceFloor: 0 });
  });

  test("an impossible state is refused", () => {
    const state = filled(new CalibrationTally(10), [[0.9, true]]).toJSON();
    const edited = (change) => () =>
      CalibrationTally.fromJSON({ ...state, filled: [{ ...state.filled[0], ...change }] });
    expect(edited({ bin: 10 })).toThrow("one of 10 bins");
    expect(edited({ correct: 2 })).toThrow("2 correct of 1");
  });
});

describe("log histogram", () => {
  test("percentiles are within 0.4% of the exact ones, and inside their intervals", () => {
    check(
      fc.property(fc.array(size, { minLength: 1, size: "medium" }), unit, (values, fraction) => {
        const histogram = filled(
          new LogHistogram(),
          values.map((value) => [value]),
        );
        const exact = percentile(Float64Array.from(values).sort(), fraction);
        const [low, high] = histogram.percentileInterval(fraction, 0.95);
        expect(Math.abs(histogram.percentile(fraction) - exact)).toBeLessThanOrEqual(0.004 * exact);
        expect(low <= exact && exact <= (high ?? Infinity)).toBe(true);
        expect(histogram.max).toBe(Math.max(...values));
      }),
    );
  });

  test("no values give null, and a constant gives itself", () => {
    const histogram = new LogHistogram();
    expect([histogram.percentile(0.5), histogram.percentileInterval(0.5, 0.95)]).toEqual([null, null]);
    expect(filled(histogram, [[0.93], [0.93]]).percentile(0.95)).toBe(0.93);
  });

  test.each([-1, Number.NaN, Infinity])("%d is refused", (value) => {
    expect(() => new LogHistogram().add(value)).toThrow("0 or more");
  });
});
