export type { CaseInput, Input } from "./dataset/case.js";
export type { AnswerForm } from "./decision/answer-form.js";
export type { Decision, DecisionType } from "./decision/decision.js";
export { DecGuardError, type ErrorKind, isDecGuardError } from "./messages/errors.js";
export type { BackendConfig } from "./schema/backend.js";
