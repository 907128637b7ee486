import { valueAt } from "@decguard/contracts/internal";
import type { ProductionReport } from "@decguard/judge/internal";
import { CATALOGUE, changeNameIn, metricsIn } from "@decguard/metrics/internal";
import { figure, percent, signed } from "@decguard/metrics/internal/figures";
import { type FigureRow, figuresSection, note } from "../blocks.js";

export function driftSection(report: ProductionReport) {
  const { drift, evaluation } = report;
  if (!drift) return [];
  const rows: FigureRow[] = [
    ...metricsIn("drift").flatMap((metric): FigureRow[] => {
      const name = changeNameIn(metric, "drift");
      const value = valueAt(drift, [name]);
      const [low = 0, high = 0] = drift.intervals[name] ?? [];
      const hasSurelyMoved = (low > 0 || (high !== null && high < 0)) && !metric.quietIn?.includes("check");
      const isShown = metric === CATALOGUE.accuracy || metric === CATALOGUE.ece || hasSurelyMoved;
      return isShown && typeof value === "number" ? [[name, value]] : [];
    }),
    ["confidence_tv_distance", drift.confidence_tv_distance, `mean confidence ${signed(drift.confidence_mean_delta)}`],
    ["label_tv_distance", drift.label_tv_distance],
    ...stabilityRows(drift),
    ["estimated_accuracy", drift.estimated_accuracy, "from confidence alone; assumes that calibration has held"],
  ];
  return figuresSection(
    "Drift from the baseline",
    { rows, intervals: drift.intervals, level: evaluation.confidence_level },
    Boolean(drift.unestimated_share && drift.estimated_accuracy !== null) &&
      note(
        `the estimate counts as wrong the ${percent(drift.unestimated_share)} at confidences that the baseline lacks`,
      ),
    unmeasuredFeaturesNote(report),
  );
}

/** The score's PSI, and then the features', the largest first. */
function stabilityRows(drift: NonNullable<ProductionReport["drift"]>): FigureRow[] {
  const { score_psi = null, score_psi_floor, features = [] } = drift;
  const remark = (floor: number | undefined) => `chance alone would give ${figure(floor)}`;
  const ranked = features.toSorted((a, b) => b.psi - a.psi);
  return [
    ["score_psi", score_psi, remark(score_psi_floor)],
    ...ranked.map(({ name, psi, floor }): FigureRow => [`feature_psi[${name}]`, psi, remark(floor)]),
  ];
}

/** Names the features that have no row, which a contract without their gate would not learn otherwise. */
function unmeasuredFeaturesNote({ drift, production }: ProductionReport) {
  const lacking = (production.features ?? []).filter((key) => !drift?.features?.some(({ name }) => name === key));
  return lacking.length > 0 && note(`no PSI for ${lacking.join(", ")}: the records or the baseline lack the values`);
}
