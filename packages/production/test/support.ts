import { productionMetrics, readRecords, summarise } from "@decguard/production/internal";
import { LABELS, traffic } from "../../../examples/production/traffic.mjs";
import { folder, jsonLines } from "../../../test/support/folder.js";

export function contract({ labels = LABELS, evaluation = {}, ...production } = {}) {
  return {
    decision: { name: "team", type: "choice", labels },
    evaluation: { calibration_bins: 10, probability_tolerance: 0.001, ...evaluation },
    production: { segments: [], ignore_fields: [], other_decisions: "error", ...production },
  };
}

/** A record that answers billing with this confidence. */
export function record(fields = {}, confidence = 0.7) {
  const rest = (1 - confidence) / 2;
  return { probabilities: { billing: confidence, shipping: rest, technical: rest }, ...fields };
}

export const week = (count, options = {}) => [...traffic({ seed: 7, count, start: "2026-03-02", ...options })];

/** Reads records, or a file's text, as a log. */
export function read(log, settings = {}, { name = "log.jsonl", ...options } = {}) {
  const path = folder({ [name]: Array.isArray(log) ? jsonLines(log) : log });
  return readRecords([path(name)], contract(settings), options);
}

export const talliesOf = async (...args) => (await read(...args)).tallies;
export const summaryOf = async (...args) => figuresOf(await talliesOf(...args));

/** The metrics that a report would hold. */
export function figuresOf(tallies) {
  const { overall, segments, windows } = summarise(tallies, 0.95);
  const figures = ({ key, value, tally }) => ({ key, value, metrics: productionMetrics(tally) });
  return { metrics: productionMetrics(overall), segments: segments.map(figures), windows: windows.map(figures) };
}

/** Bytes as a pipe may deliver them. */
export async function* piped(text, size = 1000) {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}
