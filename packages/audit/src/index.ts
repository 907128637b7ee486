export type { DecisionType, Input } from "@decguard/contracts";
export type { Probabilities } from "@decguard/policy";
export { BaseCheck, type Check, type CheckResult } from "./base-check.js";
export type { Champion, CheckContext, GateInput, Task as AuditTask, Value as ColumnValue } from "./context/context.js";
export type { Finding } from "./finding.js";
export { type GateOptions, type GateReport, ModelGate } from "./model-gate.js";
export { defaultChecks, discoverPluginChecks, type SuiteConfig } from "./suite.js";
export type { AuditVerdict, FindingStatus } from "./verdict.js";
