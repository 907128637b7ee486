// Unstable: for DecGuard's own packages, which pin each other exactly.
export { auditBeyond } from "./answer-needs.js";
export { type Finding, findingSchema } from "./finding.js";
export { maskPersonalData } from "./personal-data.js";
export { loadCheckPlugin } from "./plugins.js";
export { checksSchema, reviewAudit } from "./review.js";
export { prepareGoldenAudit } from "./sources/golden-run.js";
export { readAuditTable } from "./sources/table.js";
export { isStandard } from "./standard-settings.js";
export { runAudit } from "./suite.js";
export { judgeFinding, judgeFindings } from "./verdict.js";
