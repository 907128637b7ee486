// Unstable: for DecGuard's own packages, which pin each other exactly.

export { type Case, isInput } from "./dataset/case.js";
export {
  datasetFiles,
  datasetLayout,
  datasetOptions,
  namesFiles,
} from "./dataset/dataset-files.js";
export { loadDataset } from "./dataset/load-dataset.js";
export { sampleCases, shardOf } from "./dataset/subset.js";
export {
  backendsOf,
  defaultAuditThreshold,
  forModel,
  isReversed,
  type JudgedDecision,
  type Selection,
  selectionFields,
  thresholdField,
} from "./decision/decision.js";
export { type Calibrations, calibrationOf, forBackend } from "./decision/for-backend.js";
export { byLabel, byPosition, Labels } from "./decision/labels.js";
export { groupNames, spellingsByGroup } from "./files/group-names.js";
export type { ContractSections } from "./loading/contract-hash.js";
export { type AuditConfig, loadAuditSettings } from "./loading/load-audit.js";
export {
  type LoadedContract,
  loadContract,
  type SettingsReview,
} from "./loading/load-contract.js";
export { pathFrom } from "./loading/paths.js";
export { readSource } from "./loading/source.js";
export { below, formatIssue, formatPath, type Issue, type Path, parseWith } from "./messages/issues.js";
export { discoverPlugins, type PluginEntry } from "./plugins/discover.js";
export { findPlugin, importPlugin, pluginError } from "./plugins/load-plugin.js";
export * from "./reading.js";
export {
  answerNeededByGate,
  answerNeededByPolicy,
  gatesBeyond,
  limitsBeyond,
  routesBeyond,
  thresholdsBeyond,
} from "./rules/answer-needs.js";
export { type Acceptance, type AuditSettings, auditSchema, auditTask } from "./schema/audit.js";
export type { BuiltInBackend } from "./schema/backend.js";
export { calibrationSchema, calibrationsSchema } from "./schema/calibration.js";
export { type ContractInput, contractSchema } from "./schema/contract.js";
export { columnName, layoutSettings } from "./schema/dataset.js";
export { decisionType, LABELS_KEY } from "./schema/decision.js";
export { type Evaluation, evaluationSchema, probabilityTolerance } from "./schema/evaluation.js";
export { type Gates, gatesSchema, requirementsSchema, type SegmentGates, segmentGatesSchema } from "./schema/gates.js";
export { fallbacksOf, type PolicyTable, policySchema } from "./schema/policy.js";
export { type Production, type ProductionGates, productionSchema } from "./schema/production.js";
export type { BuiltInParaphraser } from "./schema/properties.js";
export {
  type FuzzSettings,
  fuzzSchema,
  PROPERTY_NAMES,
  type Properties,
  type PropertyName,
  type PropertySettings,
  propertiesSchema,
} from "./schema/properties.js";
export { type RegressionGates, regressionSchema } from "./schema/regression.js";
export { settingsFor } from "./schema/setting-roles.js";
export {
  amount,
  answerForm,
  answersSetting,
  count,
  distinct,
  inputSchema,
  label,
  share,
  text,
  textMap,
} from "./schema/values.js";
export { canonicalJson, differingKeys, sha256 } from "./support/hash.js";
export { bundledError, shippedFile } from "./support/shipped-file.js";
export { announceTransient } from "./support/transient.js";
