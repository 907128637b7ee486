// Unstable: for DecGuard's own packages, which pin each other exactly.

export { judgeAudit } from "./audit.js";
export { calibrateRun } from "./calibration/calibrate-run.js";
export { judgeCalibration } from "./calibration/judge.js";
export { certifiedRows, points } from "./compare/checks.js";
export { compareRuns } from "./compare/compare-runs.js";
export { judgeCompare } from "./compare/judge.js";
export { allHaveCosts, byPrice } from "./compare/models.js";
export { judgeRun } from "./decision-run.js";
export { diffRuns, thresholdsOf } from "./diff/diff-runs.js";
export { differsBeyondChance, gatesAnswers, worsening } from "./diff/gates.js";
export { judgeDiff } from "./diff/judge.js";
export { rejudgeDiff } from "./diff/rejudge.js";
export { type AuditReport, auditEvidenceSchema, auditReportSchema } from "./documents/audit.js";
export {
  CALIBRATION_METRICS,
  type CalibrationFigures,
  type CalibrationReport,
  calibrationEvidenceSchema,
  calibrationLine,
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
export { segmentGatePrefix } from "./gates/by-segment.js";
export { isUndecided } from "./gates/forecast-check.js";
export { isBroken } from "./gates/plain-checks.js";
export { originOf } from "./origin/record.js";
export { baselineFrom } from "./production/baseline.js";
export { describeChange, placeName, whatChanged } from "./production/changes.js";
export { judgeProduction, productionSettings, verifyTallies } from "./production/judge.js";
export { mergePartials } from "./production/merge.js";
export { outcomeDoubt, sampleOf } from "./production/outcome-doubts.js";
export { rejudgeProduction } from "./production/rejudge.js";
export type { MergeContext, Part, Parts, RejudgeContext } from "./rejudging.js";
export { beyondReplay, judgeReplay } from "./replay.js";
export { holdsPersonalData } from "./runs/personal-data.js";
export { provenanceOf } from "./runs/provenance.js";
export { requireSameDecision } from "./runs/same-decision.js";
export { caseScorer, type ScoredCase, scoringOfRun } from "./runs/scored-cases.js";
export { keysWithoutValues, requireSegmentable, segmentNamer, segmentSizes } from "./runs/segments.js";
export { judgeTest, requireAnyAnswer, testSettings } from "./test-report/judge.js";
export { scoringOf } from "./test-report/measure.js";
export { mergeShards } from "./test-report/merge.js";
export { isOfProperty } from "./test-report/property-gates.js";
export { rejudgeTest } from "./test-report/rejudge.js";
export { casesAsked, lookAt } from "./test-report/until-sure/look.js";
export { askingOrder, looksBefore } from "./test-report/until-sure/schedule.js";
export { whyToTheEnd } from "./test-report/until-sure/set-gates.js";
export { certifyRun } from "./threshold/certify-run.js";
export { whyRefused } from "./threshold/checks.js";
export { judgeThreshold } from "./threshold/judge.js";
