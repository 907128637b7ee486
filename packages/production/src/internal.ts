// Unstable: for DecGuard's own packages, which pin each other exactly.
export { type BadRecord, type BadRecords, badRecordRate, requireFewBadRecords } from "./bad-records.js";
export { type Baseline, baselineOf, baselineOfRows } from "./baseline.js";
export { unreadFiles } from "./dataset.js";
export { Drift } from "./drift.js";
export { mergeEvidence } from "./evidence.js";
export { productionMetrics, type Summary, summarise } from "./metrics.js";
export { describeOverlap, overlapsIn } from "./overlap.js";
export { readRecords } from "./read-records.js";
export { otherReadingRule, requireReadUnder } from "./reading-rules.js";
export { type ProductionContract, requireCountedUnder } from "./settings.js";
export type { Tallies } from "./tallies/log-tally.js";
export { verifyBaseline, verifyEvidence } from "./verify.js";
