import { holds, type Stability } from "@decguard/metrics/internal";
import { figure } from "@decguard/metrics/internal/figures";
import type { NoStability, Stabilities } from "@decguard/production/internal";
import type { Basis, Check } from "../documents/check.js";
import type { OwnGate } from "../gates/gate-table.js";
import { BASELINE_UNTALLIED, NO_BASELINE, UNTALLIED } from "../gates/lacking.js";
import type { Limit } from "../gates/limit.js";
import { limitCheck } from "../gates/limit-check.js";

const WHY_NONE: Record<NoStability | "no_baseline", string> = {
  no_baseline: NO_BASELINE,
  today_not_tallied: UNTALLIED,
  baseline_not_tallied: BASELINE_UNTALLIED,
  none_today: "no record has a value for it",
  none_in_baseline: "no record in the baseline has a value for it",
};

/** A broken limit always comes with the floor, since small samples of one population break the usual limits. */
function chanceRemark({ psi, floor, mostByChance }: Stability, threshold: number): string {
  const remark = `chance alone gives ${figure(floor)} on average`;
  const mayBeNoise = holds(psi - floor, "<=", threshold) || psi <= mostByChance;
  return mayBeNoise ? `${remark}, so this may be noise, and more records would tell` : remark;
}

/** The gates on population stability. Each feature has a check of its own. */
export function stabilityGates(stabilities: Stabilities | undefined, features: readonly string[], basis: Basis) {
  function psiCheck(limit: Limit, metric: string, found: Stability | NoStability | undefined): Check {
    if (typeof found !== "object") {
      return limitCheck(limit, { metric, value: null, lacking: WHY_NONE[found ?? "no_baseline"], basis });
    }
    const { psi, interval, isLowerBound } = found;
    const advice = chanceRemark(found, limit.threshold);
    const check = limitCheck(limit, { metric, value: psi, interval, lacking: "", basis, advice });
    if (!isLowerBound || check.status !== "pass") return check;
    const doubt = "but it has too many distinct values to tell them apart, so it may be higher; log it more coarsely";
    return { ...check, status: "warn", message: `${check.message}, ${doubt}` };
  }

  const score: OwnGate = {
    after: "min_estimated_accuracy",
    check: (limit) => psiCheck(limit, "score_psi", stabilities?.ofScore()),
  };
  const feature: OwnGate = {
    after: "max_score_psi",
    check: (limit) =>
      features.map((name) =>
        psiCheck({ ...limit, gate: `${limit.gate}[${name}]` }, `feature_psi[${name}]`, stabilities?.ofFeature(name)),
      ),
  };
  return { max_score_psi: score, max_feature_psi: feature };
}
