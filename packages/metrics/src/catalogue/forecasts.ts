import type { Draw } from "../intervals/full-run.js";
import type { Scorecard } from "../scorecard/scorecard.js";
import { type Estimate, Estimates, type Forecast } from "./estimates.js";
import { type Metric, metricBasis, metricValue } from "./metric.js";

export interface ForecastSettings {
  confidenceLevel: number;
  /** The rows of the full run, of which the scorecard has a random part. */
  total: number;
  /** The highest chance that any one forecast is wrong. */
  risk: number;
  /** The full run gates a metric of this scorecard only if it rests on this many rows. */
  fewestRows: number;
}

/**
 * The scorecard of a run that is not finished, read for what it says of the full run. It gives no ordinary intervals,
 * because those do not hold when the moment to stop is chosen by looking at them.
 */
export class Forecasts extends Estimates {
  readonly #draw: Draw;
  readonly #fewestRows: number;

  constructor(card: Scorecard, { confidenceLevel, total, risk, fewestRows }: ForecastSettings) {
    super(card, confidenceLevel);
    this.#draw = { asked: card.rows, total, risk };
    this.#fewestRows = fewestRows;
  }

  override get rows(): number {
    return this.#draw.total;
  }

  override of(metric: Metric, label?: number): Estimate {
    const { part, fullRun } = metric.measure;
    const tally = this.card.find(part);
    const value = metricValue(metric, this.card, label);
    const basis = metricBasis(metric, this.card, label);
    const isBounded = tally && fullRun && value !== null;
    const forecast: Forecast = {
      total: this.rows,
      isGated: basis.n >= this.#fewestRows,
      isCounted: fullRun?.counted ?? false,
      bounds: () => (isBounded ? fullRun.value(tally, this.#draw, label) : null),
      intervalBounds: () => (isBounded && fullRun.interval?.(tally, this.#draw, this.confidenceLevel, label)) || null,
    };
    return { value, interval: null, basis, tallied: tally !== undefined, forecast };
  }
}
