import { appliesTo, type Metric, metricBasis, metricValue, partsFor } from "../catalogue/metric.js";
import type { Interval } from "../intervals/interval.js";
import type { Paired } from "../measures/measure.js";
import { PairedRate } from "../tallies/rate.js";
import { Scorecard } from "./scorecard.js";
import type { Scored, Scoring } from "./scored.js";

/** One metric in two runs. `delta` is candidate − baseline, and `interval` is its paired interval. */
export interface Change {
  baseline: number | null;
  candidate: number | null;
  delta: number | null;
  interval: Interval | null;
  /** That of the run which lacks the larger share of its rows. */
  basis: { n: number; of: number };
}

/** Two runs on the same cases. Pairing removes the noise that they share, such as that of a hard sample. */
export class PairedScorecard {
  readonly baseline: Scorecard;
  readonly candidate: Scorecard;
  /** The labelled cases that both runs answered, and how many of them turned right or wrong. */
  readonly correctness = new PairedRate();
  readonly #paired = new Map<Metric, Paired>();

  constructor(scoring: Scoring, metrics: readonly Metric[]) {
    this.baseline = new Scorecard(scoring, partsFor(metrics, scoring));
    this.candidate = new Scorecard(scoring, this.baseline.parts);
    for (const metric of metrics) {
      const paired = appliesTo(metric, scoring) && metric.measure.paired?.(scoring);
      if (paired) this.#paired.set(metric, paired);
    }
  }

  add(before: Scored, after: Scored): void {
    this.baseline.add(before);
    this.candidate.add(after);
    if (before.selected === undefined || after.selected === undefined) return;
    this.correctness.add(before.correct, after.correct, after.weight);
    for (const paired of this.#paired.values()) paired.add(before, after);
  }

  change(metric: Metric, confidenceLevel: number, label?: number): Change {
    const baseline = metricValue(metric, this.baseline, label);
    const candidate = metricValue(metric, this.candidate, label);
    const before = metricBasis(metric, this.baseline, label);
    const after = metricBasis(metric, this.candidate, label);
    const basis = (before.n * after.of - after.n * before.of || before.n - after.n) < 0 ? before : after;
    if (baseline === null || candidate === null) return { baseline, candidate, delta: null, interval: null, basis };
    const delta = candidate - baseline;
    const paired = this.#paired.get(metric)?.interval(confidenceLevel, label);
    // The interval rests on the cases that both runs answered, and each value on all that its own run did.
    const interval: Interval | null = paired ? [Math.min(paired[0], delta), Math.max(paired[1], delta)] : null;
    return { baseline, candidate, delta, interval, basis };
  }
}
