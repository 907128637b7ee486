// Unstable: for DecGuard's own packages, which pin each other exactly.
export { auditBeyond } from "./answer-needs.js";
export { isStandardAmong } from "./check-names.js";
export { type Finding, type FindingMeasure, findingSchema, measuresOf, withBlocking } from "./finding.js";
export { planLive } from "./live/plan.js";
export { planTable, type TableFindings, type TablePlan } from "./live/table-plan.js";
export { maskJson, maskPersonalData, maskValueOf } from "./personal-data.js";
export { loadCheckPlugin } from "./plugins.js";
export { auditDefaults, checksSchema, reviewAudit } from "./review.js";
export { entryOf } from "./selection.js";
export { prepareGoldenAudit } from "./sources/golden-run.js";
export { type AuditTable, readAuditTable } from "./sources/table.js";
export { isStandard, STANDARD_SETTINGS } from "./standard-settings.js";
export { openSuite } from "./suite.js";
export { judgeFinding, judgeFindings } from "./verdict.js";
export { NOT_RUN } from "./without-model.js";
