import { DecGuardError } from "@decguard/contracts";
import { type Answering, itemAt } from "@decguard/contracts/internal";
import {
  bootstrapInterval,
  CATALOGUE,
  CONFIDENCE,
  changeNameIn,
  differenceInterval,
  Estimates,
  type Interval,
  type Metric,
  metricsIn,
  type OpenInterval,
  restoreScorecard,
  sumOf,
  tvDistance,
  wilsonInterval,
  zCritical,
} from "@decguard/metrics/internal";
import { otherSetting } from "../evidence/counted-under.js";
import { SampleSummary } from "../outcomes/sample-summary.js";
import { scoringOf } from "../settings.js";
import type { Figures } from "../tallies/summary.js";
import { type Baseline, baselineOf } from "./baseline.js";
import { Stabilities, type StabilityFigures } from "./stability.js";

type Gated = "confidence_tv_distance" | "label_tv_distance" | "accuracy_drop" | "ece_increase" | "estimated_accuracy";

/** How today's records differ from a baseline's. What cannot be computed is null. */
export interface ProductionDrift extends Figures<Gated | "confidence_mean_delta">, StabilityFigures {
  /**
   * The share of today's records in confidence bins where the baseline has no outcome. `estimated_accuracy` counts
   * them as wrong, and the upper end of its interval as right.
   */
  unestimated_share: number | null;
  intervals: Partial<Record<Gated, Interval>>;
}

interface Estimate {
  value: number | null;
  interval: OpenInterval | null;
}

const UNKNOWN: Estimate = { value: null, interval: null };

/** Today's records beside a baseline's. */
export class Drift {
  readonly today: Estimates;
  readonly past: Estimates;
  readonly stabilities: Stabilities;
  /** How much the baseline's answers say. */
  readonly pastAnswers: Answering;
  /** How far the mixes of confidences and of answers have moved, and what that predicts. No outcome is needed. */
  readonly shifts: {
    confidence_tv_distance: Estimate;
    label_tv_distance: Estimate;
    estimated_accuracy: Estimate & { unestimated: number | null };
  };

  /**
   * `name` is the baseline's, for the error when it describes another decision or has other bins. `past` is for a
   * baseline whose tallies do not give its estimates: a segment of a weighted sample.
   */
  constructor(current: Baseline, now: Estimates, baseline: Baseline, name = "the baseline", past?: Estimates) {
    const { confidence_threshold: _, ...shaping } = baselineOf(current).settings;
    // Answers of different forms are compared on what both have.
    const other = otherSetting(baseline.settings, { ...shaping, answers: baseline.settings.answers });
    if (other !== undefined) {
      const advice = "give a baseline for this decision, or its records, which are counted afresh";
      throw new DecGuardError("report", `${name} was counted under ${other}; ${advice}`);
    }
    const level = now.confidenceLevel;
    this.today = now;
    this.pastAnswers = baseline.settings;
    this.past = past ?? estimatesOf(baseline, level);
    this.stabilities = new Stabilities(now.card, this.past.card, level);
    const { bins } = now.card.tally(CONFIDENCE);
    this.shifts = {
      confidence_tv_distance: distance(bins, this.past.card.tally(CONFIDENCE).bins, level),
      label_tv_distance: distance(current.selected, baseline.selected, level),
      estimated_accuracy: estimatedAccuracy(bins, baseline.overall.calibration.filled, level),
    };
  }

  /** What counts as covered depends on the confidence threshold, which a baseline need not share. */
  isComparable({ needs }: Metric): boolean {
    const sameThreshold = this.today.card.scoring.confidenceThreshold === this.past.card.scoring.confidenceThreshold;
    return sameThreshold || needs.setting !== "confidence_threshold";
  }

  /** How much worse a metric is than in the baseline. It is negative when the metric is better. */
  worsening(metric: Metric, label?: number): Estimate {
    if (!this.isComparable(metric)) return UNKNOWN;
    const now = this.today.of(metric, label);
    // A baseline may have tallies that today's segments lack, and its intervals are slow to compute.
    if (now.value === null) return UNKNOWN;
    const then = this.past.of(metric, label);
    const [first, second] = metric.better === "higher" ? [then, now] : [now, then];
    if (first.value === null || second.value === null) return UNKNOWN;
    return { value: first.value - second.value, interval: differenceInterval(first, second) };
  }

  toJSON(): ProductionDrift {
    const { confidence_tv_distance, label_tv_distance, estimated_accuracy } = this.shifts;
    const changes = metricsIn("drift")
      .filter(({ perLabel }) => !perLabel)
      .map((metric): [string, Estimate] => [changeNameIn(metric, "drift"), this.worsening(metric)]);
    const estimates = [...Object.entries(this.shifts), ...changes];
    const now = this.today.card.tally(CONFIDENCE).amounts.mean;
    const then = this.past.card.tally(CONFIDENCE).amounts.mean;
    return {
      confidence_tv_distance: confidence_tv_distance.value,
      confidence_mean_delta: now === null || then === null ? null : now - then,
      label_tv_distance: label_tv_distance.value,
      accuracy_drop: this.worsening(CATALOGUE.accuracy).value,
      ece_increase: this.worsening(CATALOGUE.ece).value,
      ...Object.fromEntries(changes.map(([name, { value }]) => [name, value])),
      estimated_accuracy: estimated_accuracy.value,
      unestimated_share: estimated_accuracy.unestimated,
      ...this.stabilities.toJSON(),
      intervals: Object.fromEntries(estimates.flatMap(([name, { interval }]) => (interval ? [[name, interval]] : []))),
    };
  }
}

function estimatesOf({ overall, settings, sample }: Baseline, level: number): Estimates {
  const counted = new Estimates(restoreScorecard(overall, scoringOf(settings)), level);
  return sample ? new SampleSummary(sample, counted.rows).weighOverall(counted) : counted;
}

/** The total variation distance between two sets of counts. */
function distance(today: readonly number[], past: readonly number[], level: number): Estimate {
  // A segment fills few of the bins, and the empty ones would only slow the bootstrap.
  const isFilled = (_: number, bin: number) => itemAt(today, bin) + itemAt(past, bin) > 0;
  const now = today.filter(isFilled);
  const then = past.filter(isFilled);
  function statistic(counts: readonly number[]): number | null {
    const first = sharesOf(counts.slice(0, now.length));
    const second = sharesOf(counts.slice(now.length));
    return first && second && Math.min(1, tvDistance(first, second));
  }
  const counts = [...now, ...then];
  const effectiveSize = Math.min(sumOf(now), sumOf(then));
  if (effectiveSize === 0) return UNKNOWN;
  const interval = bootstrapInterval({ counts, statistic, range: [0, 1], effectiveSize }, level);
  return { value: statistic(counts), interval };
}

function sharesOf(counts: readonly number[]): number[] | null {
  const total = sumOf(counts);
  return total === 0 ? null : counts.map((count) => count / total);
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
    return { today: itemAt(histogram, bin), accuracy: correct / count, low, high };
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
