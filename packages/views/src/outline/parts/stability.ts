import type { ProductionReport } from "@decguard/judge/internal";
import { figure } from "@decguard/metrics/internal/figures";
import { type FigureRow, note } from "../blocks.js";

/** The score's PSI, and then the features', the largest first. */
export function stabilityRows(drift: NonNullable<ProductionReport["drift"]>): FigureRow[] {
  const { score_psi = null, score_psi_floor, features = [] } = drift;
  const remark = (floor: number | undefined) => `chance alone would give ${figure(floor)}`;
  const ranked = features.toSorted((a, b) => b.psi - a.psi);
  return [
    ["score_psi", score_psi, remark(score_psi_floor)],
    ...ranked.map(({ name, psi, floor }): FigureRow => [`feature_psi[${name}]`, psi, remark(floor)]),
  ];
}

/** Names the features that have no row, which a contract without their gate would not learn otherwise. */
export function unmeasuredFeaturesNote({ drift, production }: ProductionReport) {
  const lacking = (production.features ?? []).filter((key) => !drift?.features?.some(({ name }) => name === key));
  return lacking.length > 0 && note(`no PSI for ${lacking.join(", ")}: the records or the baseline lack the values`);
}
