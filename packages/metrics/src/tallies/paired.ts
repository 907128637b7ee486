import { mcnemarP } from "../intervals/binomial.js";
import type { Interval } from "../intervals/interval.js";
import { boundedMeanInterval } from "../intervals/mean.js";
import { pairedRateInterval } from "../intervals/rates.js";
import { BRIER_RANGE, brierScore, NLL_RANGE, negativeLogLikelihood } from "../losses.js";
import type { Outcome } from "./calibration.js";
import { position } from "./confusion.js";
import { type DecisionOptions, withoutNulls } from "./decision.js";
import { macroF1, macroF1Interval } from "./macro-f1.js";
import { Moments } from "./moments.js";
import { PairedCalibration } from "./paired-calibration.js";
import { SparseCounts } from "./sparse-counts.js";

export interface Answer {
  distribution: readonly number[];
  selected: number;
}

/** Intervals of candidate − baseline. Empty when there is no case. */
export type PairedIntervals = Partial<Record<"accuracy" | "macro_f1" | "ece" | "brier" | "nll", Interval>>;

/** Two runs on the same labelled cases. Pairing removes the noise that they share, such as a hard sample. */
export class PairedTally {
  readonly #labels: number;
  /** Keyed by the expected, baseline and candidate positions, as three digits in base `labels`. */
  readonly #triples = new SparseCounts();
  readonly #calibration: PairedCalibration;
  readonly #brier = new Moments();
  readonly #nll = new Moments();
  #newlyWrong = 0;
  #newlyCorrect = 0;

  constructor({ labels, bins }: DecisionOptions) {
    if (!Number.isSafeInteger(labels ** 3)) throw new RangeError(`cannot compare runs over ${labels} labels`);
    this.#labels = labels;
    this.#calibration = new PairedCalibration(bins);
  }

  add(baseline: Answer, candidate: Answer, expected: number): void {
    const labels = this.#labels;
    const pair = position(expected, labels) * labels + position(baseline.selected, labels);
    this.#triples.add(pair * labels + position(candidate.selected, labels));
    const before = outcomeOf(baseline, expected);
    const after = outcomeOf(candidate, expected);
    if (before.correct && !after.correct) this.#newlyWrong++;
    if (!before.correct && after.correct) this.#newlyCorrect++;
    this.#calibration.add(before, after);
    this.#brier.add(brierScore(candidate.distribution, expected) - brierScore(baseline.distribution, expected));
    this.#nll.add(
      negativeLogLikelihood(candidate.distribution, expected) - negativeLogLikelihood(baseline.distribution, expected),
    );
  }

  get n(): number {
    return this.#brier.n;
  }

  get newlyWrong(): number {
    return this.#newlyWrong;
  }

  get newlyCorrect(): number {
    return this.#newlyCorrect;
  }

  /** Exact and two-sided. Null when there is no case. */
  get mcnemarP(): number | null {
    return this.n === 0 ? null : mcnemarP(this.#newlyWrong, this.#newlyCorrect);
  }

  intervals(confidenceLevel: number): PairedIntervals {
    const loss = (changes: Moments, [, max]: Interval) =>
      boundedMeanInterval(changes, confidenceLevel, [-max, max], max);
    return withoutNulls({
      accuracy: pairedRateInterval(this.#newlyCorrect, this.#newlyWrong, this.n, confidenceLevel),
      macro_f1: this.#macroF1Interval(confidenceLevel),
      ece: this.#calibration.interval(confidenceLevel),
      brier: loss(this.#brier, BRIER_RANGE),
      nll: loss(this.#nll, NLL_RANGE),
    });
  }

  #macroF1Interval(confidenceLevel: number): Interval | null {
    const labels = this.#labels;
    const keys = this.#triples.map((key) => key);
    const counts = keys.map((key) => this.#triples.get(key));
    const digits = (unit: number) => keys.map((key) => Math.floor(key / unit) % labels);
    const expected = digits(labels * labels);
    const baseline = { labels, expected, selected: digits(labels) };
    const candidate = { labels, expected, selected: digits(1) };
    const statistic = (resampled: readonly number[]) => {
      const before = macroF1(baseline, resampled);
      const after = macroF1(candidate, resampled);
      return before === null || after === null ? null : after - before;
    };
    return macroF1Interval([baseline, candidate], { counts, statistic, range: [-1, 1] }, confidenceLevel);
  }
}

function outcomeOf({ distribution, selected }: Answer, expected: number): Outcome {
  return { confidence: distribution[selected] ?? 0, correct: selected === expected };
}
