import type { Interval, OpenInterval } from "../intervals/interval.js";
import type { Scorecard } from "../scorecard/scorecard.js";
import { CATALOGUE, nameIn, placeIn } from "./catalogue.js";
import { appliesTo, type Metric, metricBasis } from "./metric.js";
import type { StoredValues } from "./names.js";

/** What a random part of a run says of a metric in the full run. */
export interface Forecast {
  /** The rows of the full run, whatever they lack. */
  total: number;
  /** Whether the metric already rests on enough rows for the full run to gate it. */
  isGated: boolean;
  /** Whether it is a count, whose bounds are certain. */
  isCounted: boolean;
  /** Where its value will lie. Null when that cannot be said. */
  bounds(): Interval | null;
  /** Where all of its confidence interval will lie. Null when that cannot be said. */
  intervalBounds(): Interval | null;
}

export interface Estimate {
  value: number | null;
  /** Null with no value, and for what is decided as counted. */
  interval: OpenInterval | null;
  /** How many rows it rests on, of those that it would if none lacked a label, an answer or a field. */
  basis: { n: number; of: number };
  /** False when the rows were counted without the tally that it needs, as an earlier release's were. */
  tallied: boolean;
  /** Set when the rows are only a part of the run that is to be judged. */
  forecast?: Forecast;
}

/** A finished scorecard, read through the catalogue. Documents and gates share it, so a bootstrap runs only once. */
export class Estimates {
  readonly #known = new Map<Metric, Estimate>();

  constructor(
    readonly card: Scorecard,
    readonly confidenceLevel: number,
  ) {}

  /** All the rows that are judged, whatever they lack. */
  get rows(): number {
    return this.card.rows;
  }

  /** The scorecard for figures on outcomes that are no metric, such as a confusion matrix. Its counts may be weights. */
  get outcomeCard(): Scorecard {
    return this.card;
  }

  of(metric: Metric, label?: number): Estimate {
    if (label !== undefined) return this.estimate(metric, label);
    const estimate = this.#known.get(metric) ?? this.estimate(metric);
    this.#known.set(metric, estimate);
    return estimate;
  }

  /** The values and intervals that a document of this command holds. */
  stored<U extends "test" | "check">(use: U): StoredValues<U> & { intervals: Record<string, OpenInterval> } {
    const sections: Record<string, Record<string, number | null>> = {};
    const intervals: Record<string, OpenInterval> = {};
    for (const metric of Object.values(CATALOGUE)) {
      const place = placeIn(metric, use);
      if (!place) continue;
      const [section, field] = place;
      const { value, interval } = this.of(metric);
      sections[section] = { ...sections[section], [field]: value };
      if (interval) intervals[nameIn(metric, use)] = interval;
    }
    // The type is worked out from the same entries, by the same rule.
    return { ...(sections as StoredValues<U>), intervals };
  }

  protected estimate(metric: Metric, label?: number): Estimate {
    const { measure } = metric;
    const tally = appliesTo(metric, this.card.scoring) && this.card.find(measure.part);
    const basis = metricBasis(metric, this.card, label);
    if (!tally) return { value: null, interval: null, basis, tallied: false };
    const value = measure.value(tally, label);
    const interval = value === null ? null : (measure.interval?.(tally, this.confidenceLevel, label) ?? null);
    return { value, interval, basis, tallied: true };
  }
}
