import { judgeLimit } from "@decguard/metrics/internal";
import { baselineOf, baselineOfRows, Drift, summarise } from "@decguard/production/internal";
import { describe, expect, test } from "vitest";
import { contract, record, summaryOf, talliesOf, week } from "./support.js";

const near = (value) => expect.closeTo(value, 12);

/** `count` records of this confidence, of which `right` were right; with no `right`, none has an outcome. */
const batch = (count, confidence, right) =>
  Array.from({ length: count }, (_, index) =>
    record(right === undefined ? {} : { outcome_correct: index < right }, confidence),
  );

describe("metrics", () => {
  test("rest each on the records that say", async () => {
    const log = [
      record({ outcome: "billing", action: "accept", latency_ms: 10, cost: 0.25 }, 0.9),
      record({ outcome: "shipping", action: "abstain", latency_ms: 30, cost: 0.5 }, 0.6),
      record({ outcome_correct: true, fallback: true }, 0.8),
      record({ action: "human_review" }, 0.5),
      record({}, 0.9),
    ];
    const { metrics } = await summaryOf(log, { evaluation: { confidence_threshold: 0.8 } });
    expect(metrics).toMatchObject({
      counts: {
        total: 5,
        with_correctness: 3,
        with_outcome: 2,
        with_action: 3,
        with_fallback: 4,
        with_latency: 2,
        with_cost: 2,
      },
      outcomes: { accuracy: 2 / 3, error_rate: 1 / 3 },
      calibration: {
        ece: near((0.1 + 0.6 + 0.2) / 3),
        ece_floor: near((Math.sqrt(2 / Math.PI) * (0.3 + Math.sqrt(0.24) + 0.4)) / 3),
        brier: near((0.015 + 1.04) / 2),
        nll: near(-Math.log(0.9 * 0.2) / 2),
      },
      confidence: { mean: near(0.74), p95: expect.closeTo(0.9, 2), histogram: [0, 0, 0, 0, 1, 1, 0, 1, 2, 0] },
      threshold: { coverage: 0.6 },
      routing: { abstention_rate: 1 / 3, fallback_rate: 1 / 4, human_review_rate: 1 / 3 },
      latency_ms: { mean: 20, p50: 20, p95: 29, max: 30 },
      cost: { total: 0.75, mean: 0.375 },
    });
    const rates = [
      "accuracy",
      "error_rate",
      "threshold_coverage",
      "abstention_rate",
      "fallback_rate",
      "human_review_rate",
    ];
    expect(Object.keys(metrics.intervals)).toEqual(
      expect.arrayContaining([...rates, "ece", "brier", "nll", "latency_p95_ms"]),
    );
  });

  test.each([[[]], [[record()]]])("are null where nothing is known: %#", async (log) => {
    const { outcomes, calibration, threshold, routing, latency_ms, cost, intervals } = (await summaryOf(log)).metrics;
    const figures = Object.values({ ...outcomes, ...threshold, ...routing, ...latency_ms, ...cost });
    expect(new Set([...figures, calibration.ece, calibration.brier, calibration.nll])).toEqual(new Set([null]));
    expect(intervals).toEqual({});
  });

  test("give percentiles within 0.5%", async () => {
    const log = week(2001);
    const sorted = log.map((row) => row.latency_ms).sort((a, b) => a - b);
    const { p50, p95 } = (await summaryOf(log)).metrics.latency_ms;
    expect(Math.max(Math.abs(p50 / sorted[1000] - 1), Math.abs(p95 / sorted[1900] - 1))).toBeLessThan(0.005);
  });

  test("show the one locale of five that lost five points, while the average holds", async () => {
    const { metrics, segments } = await summaryOf(week(20_000, { drift: { it: 0.05 } }), { segments: ["locale"] });
    const verdict = ({ outcomes, intervals }) =>
      judgeLimit({
        value: outcomes.accuracy,
        interval: intervals.accuracy,
        comparison: ">=",
        limit: 0.89,
        level: "requirement",
      });
    expect(verdict(metrics)).toEqual({ status: "pass", uncertain: false });
    expect(segments.filter((group) => verdict(group.metrics).status === "fail").map(({ value }) => value)).toEqual([
      "it",
    ]);
  });
});

function driftOf(now, then, level, name) {
  const { overall } = summarise(
    { ...now, settings: { ...now.settings, segments: [] }, segments: [], windows: [] },
    level,
  );
  return new Drift(now, overall, then, name).toJSON();
}

describe("drift", () => {
  const drift = async (now, then) => driftOf(await talliesOf(now), baselineOf(await talliesOf(then)), 0.95);
  const before = [...batch(80, 0.95, 76), ...batch(20, 0.65, 10)];

  test("compares today with the baseline", async () => {
    const shipping = { probabilities: { billing: 0.35, shipping: 0.65, technical: 0 }, outcome: "billing" };
    const result = await drift([...batch(50, 0.95, 40), ...batch(40, 0.65, 20), ...Array(10).fill(shipping)], before);
    expect(result).toMatchObject({
      confidence_tv_distance: near(0.3),
      confidence_mean_delta: near(0.8 - 0.89),
      label_tv_distance: near(0.1),
      accuracy_drop: near(0.86 - 0.6),
      ece_increase: near(0.2 - 0.03),
      estimated_accuracy: near(0.5 * 0.95 + 0.5 * 0.5),
      unestimated_share: 0,
    });
    expect(Object.keys(result.intervals)).toHaveLength(6);
    for (const [name, [low, high]] of Object.entries(result.intervals))
      expect(low < result[name] && result[name] < high).toBe(true);
  });

  test("estimates accuracy with no outcomes, and takes no credit for bins that the baseline lacks", async () => {
    const result = await drift([...batch(75, 0.95), ...batch(25, 0.45)], before);
    expect(result).toMatchObject({ accuracy_drop: null, ece_increase: null, unestimated_share: 0.25 });
    expect(result.estimated_accuracy).toBeCloseTo(0.75 * 0.95, 12);
    expect(result.intervals.estimated_accuracy[1]).toBeGreaterThan(0.75 * 0.95 + 0.25);
  });

  test("is null where there is nothing to compare", async () => {
    expect(await drift(batch(5, 0.45), before)).toMatchObject({ estimated_accuracy: null, unestimated_share: 1 });
    expect(await drift(before, batch(5, 0.95))).toMatchObject({ estimated_accuracy: null, accuracy_drop: null });
    const { intervals, ...figures } = await drift(before, []);
    expect([intervals, new Set(Object.values(figures))]).toEqual([{}, new Set([null])]);
  });

  test("has intervals that hold the truth when nothing has changed", () => {
    const { decision } = contract();
    const sample = (seed, count) => {
      const results = week(count, { seed }).map(({ probabilities, selected, outcome }) => ({
        confidence: probabilities[selected],
        distribution: Object.values(probabilities),
        selected: decision.labels.indexOf(selected),
        truth: outcome ? decision.labels.indexOf(outcome) : undefined,
        correct: outcome ? outcome === selected : undefined,
      }));
      return baselineOfRows(results, decision, contract().evaluation);
    };
    const truths = {
      confidence_tv_distance: 0,
      label_tv_distance: 0,
      accuracy_drop: 0,
      ece_increase: 0,
      estimated_accuracy: 0.92,
    };
    const runs = Array.from({ length: 100 }, (_, run) => driftOf(sample(run, 500), sample(run + 1000, 300), 0.95));
    for (const [name, truth] of Object.entries(truths)) {
      const held = runs.filter(({ intervals }) => intervals[name][0] <= truth && truth <= intervals[name][1]);
      expect(held.length, name).toBeGreaterThanOrEqual(90);
    }
  });

  test("takes a test report's results as it would their records", async () => {
    const results = [
      { distribution: [0.5, 0.25, 0.25], selected: 0, confidence: 0.5, truth: 1, correct: false, latency: 12 },
      { distribution: [1, 0, 0], selected: 0, confidence: 1 },
    ];
    const log = [record({ outcome: "shipping", latency_ms: 12 }, 0.5), record({}, 1)];
    expect(baselineOfRows(results, contract().decision, contract().evaluation)).toEqual(
      baselineOf(await talliesOf(log, { warnings: { max_roc_auc_drop: 0, max_score_psi: 0, max_feature_psi: 0 } })),
    );
  });

  test.each([
    [{ evaluation: { calibration_bins: 15 } }, "old.json was counted under calibration_bins 15, not 10"],
    [{ labels: ["yes", "no"] }, 'old.json was counted under labels ["yes","no"], not ["billing",'],
  ])("refuses a baseline that was counted otherwise: %#", async (settings, message) => {
    const [now, then] = [await talliesOf(before), await talliesOf([], settings)];
    expect(() => driftOf(now, then, 0.95, "old.json")).toThrow(message);
  });

  test("takes a baseline with other segments and another threshold", async () => {
    const then = await talliesOf(before, { segments: ["locale"], evaluation: { confidence_threshold: 0.9 } });
    expect(driftOf(await talliesOf(before), then, 0.95)).toMatchObject({ accuracy_drop: 0, confidence_tv_distance: 0 });
  });
});
