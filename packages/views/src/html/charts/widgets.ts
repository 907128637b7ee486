// The data that the page's script draws from. This file imports nothing, so that the browser code can share it.

export type Widget = Reliability | Risk | Bound | Frontier | Histogram | Trend | Fit | Lorenz;

export interface Reliability {
  kind: "reliability";
  /** Only those that hold a labelled answer. */
  bins: {
    lower: number;
    upper: number;
    count: number;
    confidence: number;
    accuracy: number;
    interval: Span;
    /** Where the page has a table of cases. */
    cases?: { href: string } | undefined;
  }[];
  /** What `confidence` and `accuracy` stand for. */
  axes: { stated: string; observed: string };
}

export type Span = readonly [low: number, high: number];

/** The answers at `threshold` or above: how many, how many of those have a label, and how many of those are wrong. */
export interface RiskPoint {
  threshold: number;
  accepted: number;
  scored: number;
  wrong: number;
}

export interface Risk {
  kind: "risk";
  decided: number;
  /** By rising threshold, with one for each stop of the slider and one for `start`. */
  points: RiskPoint[];
  step: number;
  start: number;
}

/** The error among accepted answers at each threshold that was tried, with its upper bound. */
export interface Bound {
  kind: "bound";
  points: { threshold: number; coverage: number; error: number; bound: number }[];
  target: number;
  chosen: number | null;
  /** Whether the thresholds cut one label's probability, and an error is one of its cases that was missed. */
  forRecall: boolean;
}

/** What each choice costs, and what it gives. */
export interface Frontier {
  kind: "frontier";
  points: { name: string; price: number; value: number; interval: Span | null; isBeaten: boolean }[];
  /** What `value` stands for. */
  quality: string;
  /** Whether a price is a cost per 1,000 cases. Otherwise it is a place in the order of price, from 1. */
  hasCosts: boolean;
}

/** Shares of the records by confidence. */
export interface Histogram {
  kind: "histogram";
  bins: { lower: number; upper: number; now: number; baseline: number | null }[];
}

export interface Trend {
  kind: "trend";
  /** The windows that hold records, and the first of each run that holds none. `time` is in milliseconds since 1970. */
  windows: { time: number; name: string }[];
  series: {
    name: string;
    /** One for each of `windows`. The line has a gap where there is no value. */
    points: { value: number | null; interval: Span | null }[];
    limit: number | null;
    /** The times at which a lasting change began. */
    changes: number[];
  }[];
}

/** A regression's predictions against the truth. */
export interface Fit {
  kind: "fit";
  /** Of each band of predictions. */
  means: { predicted: number; actual: number }[];
  /** The rows in a square grid: `counts[predicted][actual]`. */
  density: { from: number; to: number; counts: number[][] } | null;
}

export interface Lorenz {
  kind: "lorenz";
  points: [shareOfRows: number, shareOfTarget: number][];
}
