// Unstable: for DecGuard's own packages, which pin each other exactly.

export { isBackend } from "./adopt.js";
export { withDeadline } from "./deadline.js";
export { type BackendInfo, backendInfoSchema, type Health, healthSchema } from "./describe.js";
export type { Driver } from "./driver.js";
export { loadBackendPlugin } from "./plugin.js";
export { OPENAI_URL } from "./providers/openai.js";
export { pluginScrubber } from "./redact.js";
export { createBackend, providerSchemas, reviewBackend } from "./registry.js";
export { type Answer, type CallError, callErrorSchema, decisionResultSchema } from "./result.js";
export type { Asker, Question } from "./runner/question.js";
export { Runner, type RunnerOptions } from "./runner/runner.js";
export { issuesIn } from "./settings.js";
export { Endpoint } from "./transport/endpoint.js";
export { urlSchema, variableName, withoutQuery } from "./transport/url-rules.js";
export { type Usage, usageOf, usageSchema } from "./usage.js";
