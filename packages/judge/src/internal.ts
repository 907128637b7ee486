// Unstable: for DecGuard's own packages, which pin each other exactly.

export { judgeAudit } from "./audit.js";
export { calibrateRun } from "./calibration/calibrate-run.js";
export { flawOfFit, judgeCalibration } from "./calibration/calibration.js";
export { judgeCompare } from "./compare/compare.js";
export { compareRuns } from "./compare/compare-runs.js";
export { allHaveCosts, byPrice } from "./compare/models.js";
export type { MergeContext, Part, Parts, RejudgeContext } from "./contexts.js";
export { judgeRun } from "./decision-run.js";
export { diffRuns, judgeDiff, thresholdsOf } from "./diff/diff.js";
export { type AuditReport, auditEvidenceSchema, auditReportSchema } from "./documents/audit.js";
export {
  CALIBRATION_METRICS,
  type CalibrationFigures,
  type CalibrationReport,
  calibrationEvidenceSchema,
  calibrationReportSchema,
  fitOf,
} from "./documents/calibration.js";
export { type Check, interval } from "./documents/check.js";
export {
  type CascadeRow,
  type ComparedRun,
  type CompareReport,
  compareEvidenceSchema,
  compareSchema,
  type ModelRow,
  rowName,
} from "./documents/compare.js";
export { type RunEvidence, type RunReport, runEvidenceSchema, runSchema } from "./documents/decision-run.js";
export { type DiffReport, diffEvidenceSchema, diffSchema, leftOutOf, type MetricChange } from "./documents/diff.js";
export type { EarlyStop } from "./documents/early-stop.js";
export {
  type ContractInfo,
  contractInfo,
  type Envelope,
  JUDGE_VERSION,
  judgingContract,
  type Stamp,
  type Status,
  type Verdict,
  withFailOnWarn,
  worstStatus,
} from "./documents/envelope.js";
export { type ProductionReport, productionEvidenceSchema, productionReportSchema } from "./documents/production.js";
export { type ReplayReport, replayEvidenceSchema, replaySchema } from "./documents/replay.js";
export { type LabelFigures, reliabilitySchema, type TestMetrics } from "./documents/test-metrics.js";
export {
  type CaseResult,
  caseResultSchema,
  type Provenance,
  provenanceOf,
  type Run,
  type TestEvidence,
  type TestReport,
  testEvidenceSchema,
  testReportSchema,
} from "./documents/test-report.js";
export {
  labelSearches,
  type RecallTarget,
  type ThresholdReport,
  thresholdEvidenceSchema,
  thresholdSchema,
} from "./documents/threshold.js";
export { foundRisk } from "./gates/accepted.js";
export { describeChange, placeName, whatChanged } from "./gates/changes.js";
export { certifiedRows, points } from "./gates/compare.js";
export { isUndecided } from "./gates/forecast-check.js";
export { isBroken } from "./gates/plain-checks.js";
export { isOfProperty } from "./gates/properties.js";
export { differsBeyondChance, gatesAnswers, worsening } from "./gates/regression.js";
export { segmentGatePrefix } from "./gates/scorecard-gates.js";
export { whyRefused } from "./gates/threshold.js";
export { requireAnyAnswer } from "./golden/any-answer.js";
export { scoringOf } from "./golden/measure.js";
export { caseScorer, type ScoredCase, scoringOfRun } from "./golden/scored-cases.js";
export { keysWithoutValues, requireSegmentable, segmentNamer, segmentSizes } from "./golden/segments.js";
export { judgeTest, testSettings } from "./golden/test.js";
export { mergePartials } from "./merge/partials.js";
export { mergeShards } from "./merge/shards.js";
export { calibrationLine } from "./origin/calibration-name.js";
export { originOf } from "./origin/record.js";
export { holdsPersonalData } from "./personal-data.js";
export { outcomeDoubt, sampleOf } from "./production/outcome-doubts.js";
export { baselineFrom, judgeProduction, productionSettings, verifyTallies } from "./production/production.js";
export { rejudgeDiff, rejudgeProduction, rejudgeTest } from "./rejudge/rejudge.js";
export { beyondReplay, judgeReplay } from "./replay.js";
export { requireSameDecision } from "./same-decision.js";
export { certifyRun } from "./threshold/certify-run.js";
export { judgeThreshold } from "./threshold/threshold.js";
export { checkEarlyStop } from "./until-sure/check-stop.js";
export { whyToTheEnd } from "./until-sure/gated.js";
export { casesAsked, lookAt } from "./until-sure/look.js";
export { askingOrder, looksBefore } from "./until-sure/looks.js";
