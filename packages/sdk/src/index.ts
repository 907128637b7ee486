export {
  type AuditTask,
  type AuditVerdict,
  BaseCheck,
  type Champion,
  type Check,
  type CheckContext,
  type CheckResult,
  type ColumnValue,
  defaultChecks,
  type Finding,
  type FindingStatus,
  type GateInput,
  type GateOptions,
  type GateReport,
  ModelGate,
  type SuiteConfig,
} from "@decguard/audit";
export {
  type AnswerForm,
  type Backend,
  type BackendConfig,
  type BackendContext,
  BackendError,
  type BackendMetadata,
  BackendTimeout,
  BackendUnavailable,
  CallableBackend,
  type CallError,
  type Capabilities,
  type DecideFunction,
  DecisionBackend,
  type DecisionRequest,
  type DecisionResult,
  type HealthStatus,
  InvalidResponse,
  type PartialAnswer,
  type PartialDecideFunction,
  type PartialPrediction,
  type Prediction,
  type ShownDecision,
} from "@decguard/backends";
export {
  type CaseInput,
  DecGuardError,
  type Decision,
  type DecisionType,
  type ErrorKind,
  type Input,
  isDecGuardError,
} from "@decguard/contracts";
export type { ParaphraseOptions, Paraphraser } from "@decguard/fuzz";
export type { Action, Calibration, PolicySpec, Probabilities, RouteCondition, RouteSpec } from "@decguard/policy";
export {
  type AuditReport,
  type CalibrationReport,
  type CompareReport,
  type DiffReport,
  type Document,
  type DocumentKind,
  type DocumentOf,
  type Format,
  isDocumentKind,
  type ProductionReport,
  type RenderOptions,
  type ReplayReport,
  type RunReport,
  renderPieces,
  type TestReport,
  type ThresholdReport,
} from "@decguard/reports";
export { assertPassed } from "./assert-passed.js";
export { type AuditOptions, countAuditCalls, runAudit } from "./commands/audit.js";
export type { LiveAuditOptions } from "./commands/audit-model.js";
export { runCalibrate } from "./commands/calibrate.js";
export { type CheckOptions, runCheck } from "./commands/check.js";
export { type CompareOptions, runCompare } from "./commands/compare.js";
export { type DiffOptions, runDiff } from "./commands/diff.js";
export { type ExportedPolicy, type ExportOptions, exportPolicy } from "./commands/export.js";
export { type InitResult, initContract } from "./commands/init.js";
export { type MergeOptions, runMerge } from "./commands/merge.js";
export { listPlugins, type PluginInfo } from "./commands/plugins.js";
export { type ReplayOptions, runReplay } from "./commands/replay.js";
export { loadReport, type ReportOptions } from "./commands/report.js";
export { type DecisionOptions, runDecision } from "./commands/run.js";
export { runSample, type SampleOptions, type SampleResult } from "./commands/sample.js";
export { countCalls, runTest } from "./commands/test.js";
export { type RecallOptions, runThreshold, type ThresholdOptions } from "./commands/threshold.js";
export { type ContractSummary, type ValidateOptions, validateContract } from "./commands/validate.js";
export { type Contract, type ContractSource, defineContract } from "./contract/define-contract.js";
export type { BaselineOptions } from "./files/baseline.js";
export { NotSavedError } from "./files/output.js";
export { DecGuard, type GuardOptions, type RoutedDecision } from "./guard.js";
export type { InitOptions } from "./init/options.js";
export type { ModelOptions } from "./model/open-model.js";
export type { CodeOptions } from "./model/own-code.js";
export type { ContractOptions, DocumentOptions, Progress } from "./options.js";
export type { CallCount } from "./test-run/calls.js";
export type { TestOptions } from "./test-run/options.js";
