import { effectiveSize, weightedMean } from "../intervals/weighted-mean.js";
import { type Drawn, fittedTo, labelledAmong, scaledTo } from "../sample-weights.js";
import { Scorecard } from "../scorecard/scorecard.js";
import { WITH_OUTCOME } from "../scorecard/stored-scorecard.js";
import { CATALOGUE } from "./catalogue.js";
import { type Estimate, Estimates } from "./estimates.js";
import { type Metric, metricBasis, partsFor, restsOnOutcomes } from "./metric.js";

export interface SampleSettings {
  confidenceLevel: number;
  /** Whether the sample is known to be from these very records. Only then does their number improve the estimates. */
  isFromThese: boolean;
}

/**
 * A log's scorecard, with every metric that rests on outcomes taken from a weighted sample of its records. The basis of
 * such a metric counts labels, never weights.
 */
export class SampleEstimates extends Estimates {
  readonly #isFitted: boolean;
  /** With weights that add up to the log's records. */
  readonly #labelled: Drawn[];
  readonly #weighted: Scorecard;
  readonly #unweighted: Scorecard;
  /** With weights that add up to the sample's effective size, at which the usual intervals hold. */
  readonly #effective: Estimates;

  constructor(card: Scorecard, drawn: readonly Drawn[], { confidenceLevel, isFromThese }: SampleSettings) {
    super(card, confidenceLevel);
    const labelled = (isFromThese ? fittedTo : scaledTo)(card.rows, labelledAmong(drawn));
    const size = effectiveSize(labelled.map(({ weight }) => weight));
    this.#isFitted = isFromThese;
    this.#labelled = labelled;
    this.#weighted = scorecardLike(card, labelled);
    this.#unweighted = scorecardLike(
      card,
      labelled.map((row) => ({ ...row, weight: 1 })),
    );
    this.#effective = new Estimates(scorecardLike(card, scaledTo(size, labelled)), confidenceLevel);
  }

  override get outcomeCard(): Scorecard {
    return this.#weighted;
  }

  protected override estimate(metric: Metric, label?: number): Estimate {
    if (!restsOnOutcomes(metric)) return super.estimate(metric, label);
    const basis = this.#basis(metric, label);
    const { perRow } = metric.measure;
    if (!perRow || basis.n === 0) return { ...this.#effective.of(metric, label), basis };

    const { scoring } = this.card;
    const values = this.#labelled.flatMap((row) => {
      const value = perRow.value(row, scoring, label);
      return value === undefined ? [] : [{ value, weight: row.weight }];
    });
    // The weights are fitted to all records, and not to those that have a certain label or action.
    const isFitted = this.#isFitted && values.length === this.#labelled.length;
    const mean = weightedMean({ values, range: perRow.range(scoring), isFitted }, this.confidenceLevel);
    return { ...mean, basis, tallied: true };
  }

  #basis(metric: Metric, label: number | undefined): Estimate["basis"] {
    const { n } = metricBasis(metric, this.#unweighted, label);
    const isOfSomeRecords = metric.measure.possibleRows !== undefined && n > 0;
    const records = isOfSomeRecords ? Math.round(metricBasis(metric, this.#weighted, label).n) : this.rows;
    return { n, of: Math.max(n, records) };
  }
}

/** A scorecard of `rows`, with those parts of `model` that rest on outcomes. */
function scorecardLike(model: Scorecard, rows: readonly Drawn[]): Scorecard {
  const parts = partsFor(Object.values(CATALOGUE).filter(restsOnOutcomes), model.scoring);
  const kept = parts.filter((part) => model.find(part));
  const card = new Scorecard({ ...model.scoring, histograms: false }, [WITH_OUTCOME, ...kept]);
  for (const row of rows) card.add(row);
  return card;
}
