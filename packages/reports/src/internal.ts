// Unstable: for DecGuard's own packages, which pin each other exactly.

export type { EarlyStop } from "./documents/early-stop.js";
export { contractInfo, judgingContract, type Stamp, withFailOnWarn } from "./documents/envelope.js";
export { type CaseResult, provenanceOf, type Run, type TestEvidence } from "./documents/test-report.js";
export { jsonSchemaOf } from "./json-schema.js";
export { requireAnyAnswer } from "./judge/any-answer.js";
export { judgeAudit } from "./judge/audit.js";
export { certifyRun } from "./judge/certify-run.js";
export { judgeRun } from "./judge/decision-run.js";
export { diffRuns } from "./judge/diff.js";
export { baselineFrom, judgeProduction, productionSettings } from "./judge/production.js";
export { beyondReplay, judgeReplay } from "./judge/replay.js";
export { requireSameDecision } from "./judge/same-decision.js";
export { caseScorer, scoringOfRun } from "./judge/scored-cases.js";
export { requireSegmentable, segmentSizes } from "./judge/segments.js";
export { judgeTest, testSettings } from "./judge/test.js";
export type { Part, RejudgeContext } from "./kind.js";
export { ALL_KINDS, findKind, kindOf } from "./kinds.js";
export { originOf } from "./origin/record.js";
export { holdsPersonalData } from "./personal-data.js";
export { formatOf, type RunOutcome, renderTogether, textView } from "./render/render.js";
export { readJson } from "./store/read.js";
export { compactJson } from "./store/serialise.js";
export { checkWritable, writeWhole } from "./store/write.js";
export { whyToTheEnd } from "./until-sure/gated.js";
export { casesAsked, lookAt } from "./until-sure/look.js";
export { askingOrder, looksBefore } from "./until-sure/looks.js";
export { verifyDocument } from "./verify/verify.js";
