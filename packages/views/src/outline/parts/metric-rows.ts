import { valueAt } from "@decguard/contracts/internal";
import type { Check, LabelFigures, TestMetrics } from "@decguard/judge/internal";
import { CATALOGUE, type Metric, nameIn, placeIn } from "@decguard/metrics/internal";
import { figure } from "@decguard/metrics/internal/figures";
import type { FigureRow } from "../blocks.js";
import { MOST_CHECKS_IN_FULL } from "../checks.js";
import { commonestLabelRemark } from "./labels.js";

interface Stored {
  use: "test" | "check";
  /** What the report holds under `metrics`. */
  metrics: { calibration: TestMetrics["calibration"] };
  checks: readonly Check[];
  byLabel: LabelFigures | undefined;
  confidenceThreshold: number | null | undefined;
  /** Set when the records with an outcome do not stand for the others. */
  isBiased?: boolean;
}

/** A row for each of the catalogue's metrics that a report holds and that is worth a line. */
export function metricRows(stored: Stored, wanted: (metric: Metric) => boolean = () => true): FigureRow[] {
  const { use, metrics } = stored;
  return Object.values(CATALOGUE).flatMap((metric): FigureRow[] => {
    const place = placeIn(metric, use);
    const value = place && valueAt(metrics, place);
    if (typeof value !== "number" || !wanted(metric)) return [];
    const name = nameIn(metric, use);
    const isUnusedAction = value === 0 && (metric.needs.rows === "action" || metric.needs.rows === "fallback");
    const isQuiet = metric.quietIn?.includes(use) || isUnusedAction;
    // A long list of checks leaves out those that hold, and a gated figure must still stand somewhere.
    const isGated = stored.checks.length > MOST_CHECKS_IN_FULL && stored.checks.some((check) => check.metric === name);
    return isQuiet && !isGated ? [] : [[name, value, remarkOn(metric, stored)]];
  });
}

function remarkOn(metric: Metric, { metrics, byLabel, confidenceThreshold, isBiased }: Stored): string {
  if (metric === CATALOGUE.accuracy && isBiased) return "of the labelled records only";
  if (metric === CATALOGUE.accuracy && byLabel) return commonestLabelRemark(byLabel);
  if (metric === CATALOGUE.positive_ece)
    return `chance alone would give ${figure(metrics.calibration.positive_ece_floor)}`;
  if (metric === CATALOGUE.ece) return `chance alone would give ${figure(metrics.calibration.ece_floor)}`;
  return metric.needs.setting === "confidence_threshold" ? `at confidence ${confidenceThreshold} or more` : "";
}
