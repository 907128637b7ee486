// Unstable: for DecGuard's own packages, which pin each other exactly.

export type { AnyBackend } from "./backend.js";
export { type BackendInfo, backendInfoSchema, healthSchema } from "./backend-info.js";
export { withDeadline } from "./deadline.js";
export { closeDriver, type Driver } from "./driver.js";
export { commandDriver } from "./own-code/command-driver.js";
export { scriptsOf } from "./own-code/command-scripts.js";
export { findModule } from "./own-code/load-module.js";
export { moduleDriver } from "./own-code/module-driver.js";
export { OWN_CODE, recordedCode } from "./own-code/own-code.js";
export { commandScrubber, environmentScrubber } from "./own-code/secrets.js";
export { loadBackendPlugin } from "./plugin.js";
export { OPENAI_URL } from "./providers/openai.js";
export { throwIfDeclined } from "./providers/openai-chat.js";
export { pluginScrubber, withoutSecrets } from "./redact.js";
export { callTimeout, createBackend, providerSchemas, reviewBackend } from "./registry.js";
export { isRegression } from "./request.js";
export {
  type Answer,
  type Answered,
  answerOf,
  type CallError,
  callErrorSchema,
  decisionResultSchema,
  distributionOf,
  failedCallSchema,
  formOf,
  hasDistribution,
  inOwnField,
  type ModelAnswer,
  partialAnswerSchema,
  probabilitiesOf,
  rawDistributionOf,
} from "./result.js";
export type { AnswerSource } from "./runner/options.js";
export type { Asker, Question } from "./runner/question.js";
export { Runner } from "./runner/runner.js";
export { recut, reselect, reselectIn } from "./select.js";
export { issuesIn } from "./settings.js";
export { SHARED_ID_PAIRS } from "./store/journal.js";
export { variableValue } from "./transport/credentials.js";
export { Endpoint } from "./transport/endpoint.js";
export { modelAddress, urlSchema, variableName } from "./transport/url-rules.js";
export { type Usage, usageFigure, usageOf, usageSchema } from "./usage.js";
