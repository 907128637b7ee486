import {
  binOf,
  brierScore,
  type CalibrationState,
  CalibrationTally,
  ExactSum,
  type ExactSumState,
  holds,
  LogHistogram,
  type LogHistogramState,
  Moments,
  type MomentsState,
  negativeLogLikelihood,
} from "@decguard/metrics/internal";
import type { Logged } from "../records/record.js";
import type { TallySettings } from "../settings.js";

const NO_COUNTS = {
  total: 0,
  /** Records that reach the confidence threshold; 0 when there is none. */
  covered: 0,
  with_action: 0,
  abstained: 0,
  human_review: 0,
  /** Records that say whether a fallback ran, by `fallback` or by `action`. */
  with_fallback: 0,
  fell_back: 0,
  with_cost: 0,
};

export type Counts = typeof NO_COUNTS;

/** Everything that is kept of a set of records. Equal sets give equal JSON, whatever their order. */
export interface RecordTallyState {
  counts: Counts;
  /** `bins` are the calibration bins that hold a record, ascending. */
  confidence: { sum: ExactSumState; bins: [bin: number, count: number][]; histogram: LogHistogramState };
  /** Over records of known correctness. */
  calibration: CalibrationState;
  /** Over records with an outcome, as is `nll`. */
  brier: MomentsState;
  nll: MomentsState;
  latency_ms: { sum: ExactSumState; histogram: LogHistogramState };
  cost: ExactSumState;
}

export type Binning = Pick<TallySettings, "calibration_bins" | "confidence_threshold">;

export class RecordTally {
  readonly #threshold: number | null;
  counts = { ...NO_COUNTS };
  /** Records in each calibration bin, with or without an outcome. */
  readonly bins: number[];
  confidenceSum = new ExactSum();
  confidences = new LogHistogram();
  calibration: CalibrationTally;
  brier = new Moments();
  nll = new Moments();
  latencySum = new ExactSum();
  latencies = new LogHistogram();
  cost = new ExactSum();

  constructor({ calibration_bins: bins, confidence_threshold: threshold }: Binning) {
    this.#threshold = threshold;
    this.bins = new Array<number>(bins).fill(0);
    this.calibration = new CalibrationTally(bins);
  }

  static fromJSON(state: RecordTallyState): RecordTally {
    const tally = new RecordTally({ calibration_bins: state.calibration.bins, confidence_threshold: null });
    tally.counts = { ...state.counts };
    for (const [bin, count] of state.confidence.bins) {
      if (!(bin in tally.bins)) throw new RangeError(`${bin} is not the position of one of ${tally.bins.length} bins`);
      tally.bins[bin] = count;
    }
    tally.confidenceSum = ExactSum.fromJSON(state.confidence.sum);
    tally.confidences = LogHistogram.fromJSON(state.confidence.histogram);
    tally.calibration = CalibrationTally.fromJSON(state.calibration);
    tally.brier = Moments.fromJSON(state.brier);
    tally.nll = Moments.fromJSON(state.nll);
    tally.latencySum = ExactSum.fromJSON(state.latency_ms.sum);
    tally.latencies = LogHistogram.fromJSON(state.latency_ms.histogram);
    tally.cost = ExactSum.fromJSON(state.cost);
    return tally;
  }

  add({ distribution, selected, outcome, correct, action, fallback, latency, cost }: Logged): void {
    const { counts, bins } = this;
    // The tolerance lets a probability pass 1.
    const confidence = Math.min(1, distribution[selected] ?? 0);
    const bin = binOf(confidence, bins.length);
    counts.total++;
    bins[bin] = (bins[bin] ?? 0) + 1;
    this.confidenceSum.add(confidence);
    this.confidences.add(confidence);
    if (this.#threshold !== null && holds(confidence, ">=", this.#threshold)) counts.covered++;
    if (correct !== undefined) this.calibration.add(confidence, correct);
    if (outcome !== undefined) {
      this.brier.add(brierScore(distribution, outcome));
      this.nll.add(negativeLogLikelihood(distribution, outcome));
    }
    if (action !== undefined) counts.with_action++;
    if (action === "abstain") counts.abstained++;
    if (action === "human_review") counts.human_review++;
    if (fallback !== undefined) counts.with_fallback++;
    if (fallback) counts.fell_back++;
    if (latency !== undefined) {
      this.latencySum.add(latency);
      this.latencies.add(latency);
    }
    if (cost !== undefined) {
      counts.with_cost++;
      this.cost.add(cost);
    }
  }

  merge(other: RecordTally): void {
    addCounts(this.counts, other.counts);
    addLists(this.bins, other.bins);
    this.confidenceSum.merge(other.confidenceSum);
    this.confidences.merge(other.confidences);
    this.calibration.merge(other.calibration);
    this.brier.merge(other.brier);
    this.nll.merge(other.nll);
    this.latencySum.merge(other.latencySum);
    this.latencies.merge(other.latencies);
    this.cost.merge(other.cost);
  }

  toJSON(): RecordTallyState {
    return {
      counts: { ...this.counts },
      confidence: {
        sum: this.confidenceSum.toJSON(),
        bins: [...this.bins.entries()].filter(([, count]) => count > 0),
        histogram: this.confidences.toJSON(),
      },
      calibration: this.calibration.toJSON(),
      brier: this.brier.toJSON(),
      nll: this.nll.toJSON(),
      latency_ms: { sum: this.latencySum.toJSON(), histogram: this.latencies.toJSON() },
      cost: this.cost.toJSON(),
    };
  }
}

export function addCounts<Name extends string>(sums: Record<Name, number>, more: Record<Name, number>): void {
  for (const name in sums) sums[name] += more[name];
}

export function addLists(sums: number[], more: readonly number[]): void {
  for (const [index, count] of more.entries()) sums[index] = (sums[index] ?? 0) + count;
}

export const sumOf = (counts: readonly number[]) => counts.reduce((sum, count) => sum + count, 0);
