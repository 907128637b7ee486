// Unstable: for DecGuard's own packages, which pin each other exactly.
export { type Finding, findingSchema } from "./finding.js";
export { maskPersonalData } from "./personal-data.js";
export { loadCheckPlugin } from "./plugins.js";
export { checksSchema, reviewAudit } from "./review.js";
export { type ContextOfRun, prepareGoldenAudit } from "./sources/golden-run.js";
export { type AuditTable, readAuditTable } from "./sources/table.js";
export { runAudit } from "./suite.js";
export { type AuditVerdict, type FindingStatus, judgeFinding, judgeFindings } from "./verdict.js";
