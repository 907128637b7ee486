import { CATALOGUE, type Metric, nameIn, placeIn } from "@decguard/metrics/internal";
import type { LabelFigures, TestMetrics } from "../../documents/test-metrics.js";
import { figure } from "../../figures.js";
import { valueAt } from "../../verify/difference.js";
import type { FigureRow } from "../blocks.js";
import { commonestLabelRemark } from "./labels.js";

interface Stored {
  use: "test" | "check";
  /** What the report holds under `metrics`. */
  metrics: { calibration: TestMetrics["calibration"] };
  byLabel: LabelFigures | undefined;
  confidenceThreshold: number | null | undefined;
}

/** A row for each of the catalogue's metrics that a report holds and that is worth a line. */
export function metricRows(stored: Stored, wanted: (metric: Metric) => boolean = () => true): FigureRow[] {
  const { use, metrics } = stored;
  return Object.values(CATALOGUE).flatMap((metric): FigureRow[] => {
    const place = placeIn(metric, use);
    const value = place && valueAt(metrics, place);
    if (typeof value !== "number" || metric.quietIn?.includes(use) || !wanted(metric)) return [];
    const isUnusedAction = value === 0 && (metric.needs.rows === "action" || metric.needs.rows === "fallback");
    return isUnusedAction ? [] : [[nameIn(metric, use), value, remarkOn(metric, stored)]];
  });
}

function remarkOn(metric: Metric, { metrics, byLabel, confidenceThreshold }: Stored): string {
  if (metric === CATALOGUE.accuracy && byLabel) return commonestLabelRemark(byLabel);
  if (metric === CATALOGUE.positive_ece)
    return `chance alone would give ${figure(metrics.calibration.positive_ece_floor)}`;
  if (metric === CATALOGUE.ece) return `chance alone would give ${figure(metrics.calibration.ece_floor)}`;
  return metric.needs.setting === "confidence_threshold" ? `at confidence ${confidenceThreshold} or more` : "";
}
