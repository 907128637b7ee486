export { BaseCheck, type CheckContext, type CheckResult, defaultChecks, ModelGate } from "@decguard/audit";
export {
  type Backend,
  BackendError,
  BackendTimeout,
  BackendUnavailable,
  CallableBackend,
  DecisionBackend,
  type DecisionRequest,
  type DecisionResult,
  InvalidResponse,
  type Prediction,
} from "@decguard/backends";
export { type CaseInput, DecGuardError, type Input } from "@decguard/contracts";
export {
  type AuditReport,
  type DiffReport,
  type Document,
  type Format,
  type ProductionReport,
  type ReplayReport,
  type RunReport,
  renderPieces,
  type TestReport,
  type ThresholdReport,
} from "@decguard/reports";
export { assertPassed } from "./assert-passed.js";
export { type AuditOptions, runAudit } from "./commands/audit.js";
export { type CheckOptions, runCheck } from "./commands/check.js";
export { type DiffOptions, runDiff } from "./commands/diff.js";
export { type ExportOptions, exportPolicy } from "./commands/export.js";
export { type MergeOptions, runMerge } from "./commands/merge.js";
export { listPlugins } from "./commands/plugins.js";
export { type ReplayOptions, runReplay } from "./commands/replay.js";
export { loadReport, type ReportOptions } from "./commands/report.js";
export { type DecisionOptions, runDecision } from "./commands/run.js";
export { countCalls, runTest } from "./commands/test.js";
export type { TestOptions } from "./commands/test-options.js";
export { runThreshold, type ThresholdOptions } from "./commands/threshold.js";
export { validateContract } from "./commands/validate.js";
export { DecGuard, type GuardOptions, type RoutedDecision } from "./guard.js";
export { type InitOptions, initContract } from "./init/init.js";
export type { DocumentOptions, Progress } from "./options.js";
export { NotSavedError } from "./output.js";
