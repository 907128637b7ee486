// Unstable: for DecGuard's own packages, which pin each other exactly.
export { type Baseline, baselineOf, baselineOfResults, type TestResult } from "./baseline.js";
export { driftOf, type ProductionDrift } from "./drift.js";
export {
  type DatasetFile,
  type Evidence,
  mergeEvidence,
  type OutcomeJoin,
  type ProductionDataset,
} from "./evidence.js";
export {
  type GroupMetrics,
  type MetricName,
  type ProductionMetrics,
  RECORDS_BEHIND,
  type Summary,
  summarise,
} from "./metrics.js";
export { type Progress, type ReadOptions, readRecords } from "./read-records.js";
export { type ProductionContract, requireCountedUnder, type TallySettings } from "./settings.js";
export { type Group, type LeftOut, MISSING, type Tallies } from "./tallies/log-tally.js";
export type { RecordTallyState } from "./tallies/record-tally.js";
export { verifyBaseline, verifyEvidence } from "./verify.js";
