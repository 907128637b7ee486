// Unstable: for DecGuard's own packages, which pin each other exactly.
export { type Answer, type CallError, callErrorSchema, decisionResultSchema } from "./result.js";
export type { Asker, Question } from "./runner/question.js";
