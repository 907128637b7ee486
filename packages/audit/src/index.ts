export { BaseCheck, type Check, type CheckResult } from "./base-check.js";
export type { CheckContext, GateInput } from "./context/context.js";
export { type GateOptions, type GateReport, ModelGate } from "./model-gate.js";
export { defaultChecks, discoverPluginChecks, type SuiteConfig } from "./suite.js";
