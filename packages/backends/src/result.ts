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

export const callErrorSchema = z.strictObject({
  kind: z.enum(["timeout", "unavailable", "invalid_response", "backend_error", "exception"]),
  message: z.string(),
});

export type DecisionResult = z.output<typeof decisionResultSchema>;
export type CallError = z.output<typeof callErrorSchema>;

/** How one call ended. */
export type Answer = { result: DecisionResult; error?: undefined } | { result?: undefined; error: CallError };
