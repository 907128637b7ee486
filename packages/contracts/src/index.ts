export type { AnswerForm } from "./answer-form.js";
export type { CaseInput, Input } from "./dataset/case.js";
export type { Decision, DecisionType } from "./decision.js";
export { DecGuardError, type ErrorKind, isDecGuardError } from "./errors.js";
export type { BackendConfig } from "./schema/backend.js";
