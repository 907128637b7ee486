import type { Interval } from "../intervals/interval.js";
import { BRIER_RANGE, brierScore, NLL_RANGE, negativeLogLikelihood } from "../losses.js";
import { CalibrationTally, type ReliabilityBin } from "./calibration.js";
import { type ConfusionCell, ConfusionTally, type LabelIntervals, type LabelMetrics } from "./confusion.js";
import { Moments } from "./moments.js";
import { RocTally } from "./roc.js";

export interface DecisionOptions {
  /** How many labels the decision has. */
  labels: number;
  type: "choice" | "noul" | "score";
  /** How many calibration bins. */
  bins: number;
}

export interface DecisionSummary {
  classification: {
    accuracy: number | null;
    macro_f1: number | null;
    /** By position. */
    per_label: LabelMetrics[];
    confusion: ConfusionCell[];
    /** Null unless the type is `score`, as is `quadratic_kappa`. */
    ordinal_mae: number | null;
    quadratic_kappa: number | null;
    /** Null unless the type is `noul`. */
    roc_auc: number | null;
  };
  calibration: {
    ece: number | null;
    ece_floor: number | null;
    reliability: ReliabilityBin[];
    brier: number | null;
    nll: number | null;
  };
}

/** A metric has an interval exactly when it has a value. */
export type DecisionIntervals = Partial<
  Record<"accuracy" | "macro_f1" | "ordinal_mae" | "quadratic_kappa" | "roc_auc" | "ece" | "brier" | "nll", Interval>
>;

/** A `noul` decision lists its positive label first. */
const POSITIVE = 0;

/** The classification and calibration metrics of a golden run, over its labelled, decided cases. */
export class DecisionTally {
  readonly #ordinal: boolean;
  readonly #confusion: ConfusionTally;
  readonly #calibration: CalibrationTally;
  readonly #roc: RocTally | undefined;
  readonly #brier = new Moments();
  readonly #nll = new Moments();

  constructor({ labels, type, bins }: DecisionOptions) {
    this.#ordinal = type === "score";
    this.#confusion = new ConfusionTally(labels);
    this.#calibration = new CalibrationTally(bins);
    this.#roc = type === "noul" ? new RocTally() : undefined;
  }

  add(distribution: readonly number[], selected: number, expected: number): void {
    this.#confusion.add(selected, expected);
    this.#calibration.add(distribution[selected] ?? 0, selected === expected);
    this.#roc?.add(distribution[POSITIVE] ?? 0, expected === POSITIVE);
    this.#brier.add(brierScore(distribution, expected));
    this.#nll.add(negativeLogLikelihood(distribution, expected));
  }

  get n(): number {
    return this.#confusion.n;
  }

  summary(): DecisionSummary {
    const confusion = this.#confusion;
    return {
      classification: {
        accuracy: confusion.accuracy,
        macro_f1: confusion.macroF1,
        per_label: confusion.perLabel(),
        confusion: confusion.cells(),
        ordinal_mae: this.#ordinal ? confusion.ordinalMae : null,
        quadratic_kappa: this.#ordinal ? confusion.quadraticKappa : null,
        roc_auc: this.#roc?.auc ?? null,
      },
      calibration: {
        ece: this.#calibration.ece,
        ece_floor: this.#calibration.eceFloor,
        reliability: this.#calibration.reliability(),
        brier: this.#brier.mean,
        nll: this.#nll.mean,
      },
    };
  }

  intervals(confidenceLevel: number): DecisionIntervals {
    const confusion = this.#confusion;
    return withoutNulls({
      accuracy: confusion.accuracyInterval(confidenceLevel),
      macro_f1: confusion.macroF1Interval(confidenceLevel),
      ordinal_mae: this.#ordinal ? confusion.ordinalMaeInterval(confidenceLevel) : null,
      quadratic_kappa: this.#ordinal ? confusion.quadraticKappaInterval(confidenceLevel) : null,
      roc_auc: this.#roc?.interval(confidenceLevel) ?? null,
      ece: this.#calibration.interval(confidenceLevel),
      brier: this.#brier.interval(confidenceLevel, BRIER_RANGE),
      nll: this.#nll.interval(confidenceLevel, NLL_RANGE),
    });
  }

  /** By position. */
  perLabelIntervals(confidenceLevel: number): LabelIntervals[] {
    return this.#confusion.perLabelIntervals(confidenceLevel);
  }
}

export function withoutNulls<Name extends string>(
  intervals: Record<Name, Interval | null>,
): Partial<Record<Name, Interval>> {
  const present: Partial<Record<Name, Interval>> = {};
  for (const name in intervals) {
    const interval = intervals[name];
    if (interval) present[name] = interval;
  }
  return present;
}
