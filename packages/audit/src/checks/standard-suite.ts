import { setImmediate } from "node:timers/promises";
import type { AuditSettings } from "@decguard/contracts/internal";
import type { Check } from "../base-check.js";
import type { CheckContext } from "../context/context.js";
import { resolveContext } from "../context/resolve-context.js";
import type { Category } from "../finding.js";
import { entryOf } from "../selection.js";
import { isStandard, ownSettings, STANDARD_SETTINGS, type StandardName } from "../standard-settings.js";
import { NOT_RUN } from "../without-model.js";
import { challengerPerformance, subgroupRegression } from "./comparison/challenger-performance.js";
import { decisionChurn, predictionDislocation } from "./comparison/changed-answers.js";
import { fairnessDelta } from "./comparison/fairness-delta.js";
import { comparisonIntegrity } from "./comparison/integrity.js";
import { modelCard } from "./compliance/model-card.js";
import { attributionGap } from "./fairness/attribution-gap.js";
import { disparateImpact, equalisedOdds, subgroupCalibration } from "./fairness/class-gaps.js";
import { lossRatioParity } from "./fairness/loss-ratio-parity.js";
import { proxyCorrelation } from "./fairness/proxy-correlation.js";
import { calibrationParity, errorParity, groupMeanGap } from "./fairness/regression-gaps.js";
import { adversarialRobustness } from "./live/adversarial-robustness.js";
import { counterfactualFlip } from "./live/counterfactual-flip.js";
import { monotonicity } from "./live/monotonicity.js";
import { actualVsExpected } from "./performance/actual-vs-expected.js";
import { calibration } from "./performance/calibration.js";
import { performanceThresholds } from "./performance/performance-thresholds.js";
import { riskDiscrimination } from "./performance/risk-discrimination.js";
import { piiLeakage } from "./security/pii-leakage.js";
import { reportInjection } from "./security/report-injection.js";
import type { Outcome, Shared, StandardCheck } from "./standard-check.js";
import { combinedLeakage } from "./validation/combined-leakage.js";
import { featureContract } from "./validation/feature-contract.js";
import { featureDrift } from "./validation/feature-drift.js";
import { splitOverlap } from "./validation/split-overlap.js";
import { targetLeakage } from "./validation/target-leakage.js";
import { validationStrategy } from "./validation/validation-strategy.js";

const CHECKS: { [Name in StandardName]: StandardCheck<Name> } = {
  disparate_impact: disparateImpact,
  equalised_odds: equalisedOdds,
  subgroup_calibration: subgroupCalibration,
  proxy_correlation: proxyCorrelation,
  group_mean_gap: groupMeanGap,
  error_parity: errorParity,
  calibration_parity: calibrationParity,
  loss_ratio_parity: lossRatioParity,
  attribution_gap: attributionGap,
  performance_thresholds: performanceThresholds,
  calibration,
  actual_vs_expected: actualVsExpected,
  risk_discrimination: riskDiscrimination,
  comparison_integrity: comparisonIntegrity,
  challenger_performance: challengerPerformance,
  subgroup_regression: subgroupRegression,
  fairness_delta: fairnessDelta,
  decision_churn: decisionChurn,
  prediction_dislocation: predictionDislocation,
  model_card: modelCard,
  pii_leakage: piiLeakage,
  report_injection: reportInjection,
  split_overlap: splitOverlap,
  target_leakage: targetLeakage,
  combined_leakage: combinedLeakage,
  validation_strategy: validationStrategy,
  feature_contract: featureContract,
  feature_drift: featureDrift,
  monotonicity,
  counterfactual_flip: counterfactualFlip,
  adversarial_robustness: adversarialRobustness,
};

/** Every standard check, in the order in which they run. The settings have been reviewed. */
export function standardChecks(settings: AuditSettings, { run, live }: Pick<Shared, "run" | "live"> = {}): Check[] {
  const { target, prediction, champion, expected_loss, weight, ignore } = settings;
  const shared = {
    minGroupSize: settings.min_group_size,
    intersectional: settings.intersectional,
    require: settings.require,
    run,
    live,
    highRiskUses: ownSettings("model_card", entryOf(settings, "model_card").own).high_risk_use_cases,
    configured: new Map(Object.keys(settings.checks).map((name) => [name, entryOf(settings, name).own])),
    namedColumns: [target, prediction, champion, expected_loss, weight, ignore].flatMap((name) => name ?? []),
  };
  const names = Object.keys(STANDARD_SETTINGS).filter(isStandard);
  return names.map((name) => standardCheck(name, entryOf(settings, name).own, shared));
}

/** One standard check in the shape that the gate runs. `given` are its own settings. */
function standardCheck<Name extends StandardName>(name: Name, given: object, shared: Shared): Check {
  const { run, category, blocking, supportedTasks } = CHECKS[name];
  const settings = ownSettings(name, given);
  const flags = {
    ok: "OK",
    risk: `${name.toUpperCase()}_RISK`,
    uncertain: "UNCERTAIN",
    skipped: "NOT_APPLICABLE",
    not_run: NOT_RUN,
  };
  return {
    name,
    category,
    blocking,
    supportedTasks,
    async run(context) {
      // Lets an interrupt in. It also leaves the watchdog behind: these checks end, however large the table.
      await setImmediate();
      const resolved = resolveContext(context);
      const outcomes = [run(resolved, settings, shared)].flat();
      return outcomes.map((outcome) => ({
        check: name,
        category,
        flag: flags[outcome.verdict],
        detail: outcome.detail,
        blocking: blocking && !outcome.warnsOnly,
        metadata: metadataOf(outcome, category, rowsIn(resolved)),
      }));
    },
  };
}

/** What the check measured, and what the gates need to know of it. `all` is the number of rows in the context. */
function metadataOf(outcome: Outcome, category: Category, all: number): Record<string, unknown> {
  const { verdict, metadata, faults = [], measures, rows = all, warnsOnly } = outcome;
  const restsOnRows = verdict !== "skipped" && verdict !== "not_run" && category !== "compliance";
  return {
    ...metadata,
    ...(verdict !== "ok" && faults.length > 0 && { faults }),
    ...(verdict !== "ok" && measures && { measures }),
    ...(restsOnRows && { basis: { n: Math.min(rows, all), of: all } }),
    ...(warnsOnly && { warns_only: true }),
  };
}

function rowsIn({ inputs, expected, predicted, metadata }: CheckContext): number {
  return (inputs ?? expected ?? predicted ?? metadata)?.length ?? 0;
}
