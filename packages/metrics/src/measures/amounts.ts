import type { Part } from "../scorecard/scorecard.js";
import { Amounts } from "../tallies/amounts.js";
import { Confidences } from "../tallies/confidences.js";
import { Total } from "../tallies/total.js";
import type { Measure } from "./measure.js";

export const CONFIDENCE: Part<Confidences> = {
  create: ({ bins }) => new Confidences(bins),
  add(tally, { confidence }) {
    if (confidence !== undefined) tally.add(confidence);
  },
};

export const LATENCY: Part<Amounts> = {
  create: (scoring) => new Amounts(scoring),
  add(tally, { latency }) {
    if (latency !== undefined) tally.add(latency);
  },
};

export const COST: Part<Total> = {
  create: () => new Total(),
  add(tally, { cost, weight }) {
    if (cost !== undefined) tally.add(cost, weight);
  },
};

export const latencyP95: Measure<Amounts> = {
  part: LATENCY,
  value: (tally) => tally.percentile(0.95),
  rows: ({ n }) => n,
  // A golden run as a baseline has a row for each answer, and also the times of its calls that timed out.
  possibleRows: ({ n }, card) => Math.max(n, card.rows),
  interval: (tally, level) => tally.percentileInterval(0.95, level),
};

export const meanCost: Measure<Total> = { part: COST, value: ({ mean }) => mean, rows: ({ n }) => n };

/** What a document says of latency. */
export function latencyFigures(tally: Amounts) {
  return {
    mean: tally.mean,
    p50: tally.percentile(0.5),
    p90: tally.percentile(0.9),
    p95: tally.percentile(0.95),
    p99: tally.percentile(0.99),
    max: tally.max,
  };
}
