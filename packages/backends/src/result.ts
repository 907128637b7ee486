import type { AnswerForm } from "@decguard/contracts";
import { byPosition, textMap } from "@decguard/contracts/internal";
import { z } from "zod";

export const decisionResultSchema = z.strictObject({
  case_id: z.string(),
  decision: z.string(),
  /** As the model gave them, keyed by the contract's labels however they were shown. They are never calibrated. */
  probabilities: textMap(z.number()),
  /** Set when the contract has a calibration for the backend. `selected` and `confidence` then follow these. */
  calibrated_probabilities: textMap(z.number()).optional(),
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
export const partialAnswerSchema = decisionResultSchema
  .omit({ probabilities: true, calibrated_probabilities: true })
  .extend({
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

/** How one call ended. Only a regression is answered by a `value`. */
export type Answer =
  | { result: DecisionResult; answer?: undefined; error?: undefined }
  | { result?: undefined; answer: PartialAnswer; error?: undefined }
  | { result?: undefined; answer?: undefined; error?: undefined; value: number }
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

/** The probabilities that a result is judged by: the calibrated ones if it has any. Read these, not its fields. */
export function probabilitiesOf(result: DecisionResult): Record<string, number> {
  return result.calibrated_probabilities ?? result.probabilities;
}

/** As `probabilitiesOf`, in the order of `labels`. */
export function distributionOf(result: DecisionResult, labels: readonly string[]): number[] {
  return byPosition(probabilitiesOf(result), labels);
}

/** What the model itself said. Only a calibration, when it is applied or fitted, starts from this. */
export function rawDistributionOf(result: DecisionResult, labels: readonly string[]): number[] {
  return byPosition(result.probabilities, labels);
}

export function formOf(answer: ModelAnswer): AnswerForm {
  if (hasDistribution(answer)) return "distribution";
  return answer.confidence === null ? "label" : "confidence";
}
