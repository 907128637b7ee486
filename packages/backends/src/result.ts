import type { AnswerForm } from "@decguard/contracts";
import { textMap } from "@decguard/contracts/internal";
import { z } from "zod";

export const decisionResultSchema = z.strictObject({
  case_id: z.string(),
  decision: z.string(),
  /** Keyed by the contract's labels, however they were shown. */
  probabilities: textMap(z.number()),
  selected: z.string(),
  /** The selected label's probability. */
  confidence: z.number(),
  backend: z.string(),
  provider: z.string(),
  model: z.string().nullable(),
  model_version: z.string().nullable(),
  /** Null when it is not known. */
  latency_ms: z.number().min(0).nullable(),
  metadata: textMap(z.unknown()),
});

/** The answer of a model that gives no distribution. Documents hold it as `answer`, where others have a `result`. */
export const partialAnswerSchema = decisionResultSchema.omit({ probabilities: true }).extend({
  /** Null when the model gives only a label. */
  confidence: z.number().nullable(),
});

export const callErrorSchema = z.strictObject({
  kind: z.enum(["timeout", "unavailable", "invalid_response", "backend_error", "exception"]),
  message: z.string(),
});

/** How a case, a pair or a call records that it got no answer. */
export const failedCallSchema = z.strictObject({
  error: callErrorSchema,
  /** How long the call took, if it timed out. */
  latency_ms: z.number().min(0).optional(),
});

export type DecisionResult = z.output<typeof decisionResultSchema>;
export type CallError = z.output<typeof callErrorSchema>;
export type PartialAnswer = z.output<typeof partialAnswerSchema>;

/** What a model said, in any form. */
export type ModelAnswer = DecisionResult | PartialAnswer;

/** How one call ended. */
export type Answer =
  | { result: DecisionResult; answer?: undefined; error?: undefined }
  | { result?: undefined; answer: PartialAnswer; error?: undefined }
  | { result?: undefined; answer?: undefined; error: CallError; latency_ms?: number | undefined };

/** A case, a pair or a call. It has one of the two fields if the model answered. */
export interface Answered {
  result?: DecisionResult | undefined;
  answer?: PartialAnswer | undefined;
}

/** What the model said, or undefined after an error. Read this, not `result`, which a partial answer leaves empty. */
export function answerOf({ result, answer }: Answered): ModelAnswer | undefined {
  return result ?? answer;
}

/** The inverse of `answerOf`: the answer in the field that its form is stored in. */
export function inOwnField(answer: ModelAnswer): { result: DecisionResult } | { answer: PartialAnswer } {
  return hasDistribution(answer) ? { result: answer } : { answer };
}

export function hasDistribution(answer: ModelAnswer): answer is DecisionResult {
  return "probabilities" in answer;
}

export function formOf(answer: ModelAnswer): AnswerForm {
  if (hasDistribution(answer)) return "distribution";
  return answer.confidence === null ? "label" : "confidence";
}
