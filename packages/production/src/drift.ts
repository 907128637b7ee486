import { DecGuardError } from "@decguard/contracts";
import {
  bootstrapInterval,
  type CalibrationTally,
  type Interval,
  rateDifferenceInterval,
  ratio,
  tvDistance,
  wilsonInterval,
  zCritical,
} from "@decguard/metrics/internal";
import { type Baseline, baselineOf } from "./baseline.js";
import { type Figures, meanOf, present } from "./metrics.js";
import { otherSetting } from "./settings.js";
import { RecordTally, sumOf } from "./tallies/record-tally.js";

type Gated = "confidence_tv_distance" | "label_tv_distance" | "accuracy_drop" | "ece_increase" | "estimated_accuracy";

/** How today's records differ from a baseline's. What cannot be computed is null. */
export interface ProductionDrift extends Figures<Gated | "confidence_mean_delta"> {
  /**
   * The share of today's records in confidence bins where the baseline has no outcome. `estimated_accuracy` counts
   * them as wrong, and the upper end of its interval as right.
   */
  unestimated_share: number | null;
  intervals: Partial<Record<Gated, Interval>>;
}

interface Estimate {
  value: number | null;
  interval: Interval | null;
}

const UNKNOWN: Estimate = { value: null, interval: null };

/** `name` is the baseline's, for the error when it describes another decision or has other bins. */
export function driftOf(current: Baseline, baseline: Baseline, level: number, name = "the baseline"): ProductionDrift {
  const other = otherSetting(baseline.settings, baselineOf(current).settings);
  if (other !== undefined) {
    const advice = "give a baseline for this decision, or its records, which are counted afresh";
    throw new DecGuardError("report", `${name} was counted under ${other}; ${advice}`);
  }
  const [now, then] = [RecordTally.fromJSON(current.overall), RecordTally.fromJSON(baseline.overall)];
  const confidence = distance(now.bins, then.bins, level);
  const labels = distance(current.selected, baseline.selected, level);
  const drop = accuracyDrop(now.calibration, then.calibration, level);
  const increase = eceIncrease(now.calibration, then.calibration, level);
  const estimated = estimatedAccuracy(now.bins, baseline.overall.calibration.filled, level);
  const meanConfidence = (tally: RecordTally) => meanOf(tally.confidenceSum, tally.counts.total);
  return {
    confidence_tv_distance: confidence.value,
    confidence_mean_delta: minus(meanConfidence(now), meanConfidence(then)),
    label_tv_distance: labels.value,
    accuracy_drop: drop.value,
    ece_increase: increase.value,
    estimated_accuracy: estimated.value,
    unestimated_share: estimated.unestimated,
    intervals: present<Gated, Interval>({
      confidence_tv_distance: confidence.interval,
      label_tv_distance: labels.interval,
      accuracy_drop: drop.interval,
      ece_increase: increase.interval,
      estimated_accuracy: estimated.interval,
    }),
  };
}

const minus = (a: number | null, b: number | null) => (a === null || b === null ? null : a - b);

/** The total variation distance between two sets of counts. */
function distance(now: readonly number[], then: readonly number[], level: number): Estimate {
  function statistic(counts: readonly number[]): number | null {
    const [first, second] = [counts.slice(0, now.length), counts.slice(now.length)];
    const [n, m] = [sumOf(first), sumOf(second)];
    if (n === 0 || m === 0) return null;
    return Math.min(
      1,
      tvDistance(
        first.map((count) => count / n),
        second.map((count) => count / m),
      ),
    );
  }
  const counts = [...now, ...then];
  const effectiveSize = Math.min(sumOf(now), sumOf(then));
  const interval = bootstrapInterval({ counts, statistic, range: [0, 1], effectiveSize }, level);
  return { value: statistic(counts), interval };
}

function accuracyDrop(now: CalibrationTally, then: CalibrationTally, level: number): Estimate {
  return {
    value: minus(ratio(then.correct, then.n), ratio(now.correct, now.n)),
    interval: rateDifferenceInterval({ events: then.correct, n: then.n }, { events: now.correct, n: now.n }, level),
  };
}

/** The two samples are independent, so the reaches of their own intervals add as squares. */
function eceIncrease(now: CalibrationTally, then: CalibrationTally, level: number): Estimate {
  const [a, b, aroundA, aroundB] = [now.ece, then.ece, now.interval(level), then.interval(level)];
  if (a === null || b === null || !aroundA || !aroundB) return UNKNOWN;
  const below = Math.hypot(a - aroundA[0], aroundB[1] - b);
  const above = Math.hypot(aroundA[1] - a, b - aroundB[0]);
  return { value: a - b, interval: [a - b - below, a - b + above] };
}

/** The baseline's accuracy in each bin, weighted by today's histogram. */
function estimatedAccuracy(
  histogram: readonly number[],
  known: readonly { bin: number; count: number; correct: number }[],
  level: number,
): Estimate & { unestimated: number | null } {
  const n = sumOf(histogram);
  if (n === 0 || known.length === 0) return { ...UNKNOWN, unestimated: null };
  const bins = known.map(({ bin, count, correct }) => {
    const [low, high] = wilsonInterval(correct, count, level) ?? [0, 1];
    return { today: histogram[bin] ?? 0, accuracy: correct / count, low, high };
  });
  const mean = (term: (bin: (typeof bins)[number]) => number) => sumOf(bins.map((bin) => bin.today * term(bin))) / n;
  const unestimated = (n - sumOf(bins.map(({ today }) => today))) / n;
  if (unestimated === 1) return { ...UNKNOWN, unestimated };

  const value = mean(({ accuracy }) => accuracy);
  // Both the baseline's accuracies and today's histogram are samples.
  const mixVariance = (zCritical(level) ** 2 * Math.max(0, mean(({ accuracy }) => accuracy ** 2) - value ** 2)) / n;
  const reach = (end: "low" | "high") =>
    Math.sqrt(mixVariance + mean((bin) => (bin.today / n) * (bin[end] - bin.accuracy) ** 2));
  const interval: Interval = [Math.max(0, value - reach("low")), Math.min(1, value + reach("high") + unestimated)];
  return { value, interval, unestimated };
}
