import { callErrorSchema, decisionResultSchema, partialAnswerSchema } from "@decguard/backends/internal";
import { inputSchema } from "@decguard/contracts/internal";
import { z } from "zod";
import { propertyName, repeatsSchema, verdictSchema } from "./pair.js";

/** Both sides of one example, asked again. */
const attemptSchema = z.strictObject({
  original_input: inputSchema,
  input: inputSchema,
  labels: z.array(z.string()),
  original_result: decisionResultSchema.optional(),
  result: decisionResultSchema.optional(),
  original_answer: partialAnswerSchema.optional(),
  answer: partialAnswerSchema.optional(),
  error: callErrorSchema.optional(),
  repeats: repeatsSchema.optional(),
  ...verdictSchema.shape,
});

export const replayOutcomeSchema = z.strictObject({
  id: z.string(),
  property: propertyName,
  case_id: z.string(),
  /** The label that the case expects, if any. */
  expected: z.string().optional(),
  /** The label that the case got in the report, if it was answered. A replay by 0.1.0 has neither. */
  reported: z.string().optional(),
  /** Whether the full or the reduced example failed again. */
  reproduced: z.boolean(),
  /** Whether the seed gives this pair again. Null when only a paraphraser that is not at hand could tell. */
  regenerated: z.boolean().nullable(),
  /** The first call that failed. With one, `reproduced: false` proves nothing. */
  error: callErrorSchema.optional(),
  full: attemptSchema,
  reduced: attemptSchema.optional(),
});

export type ReplayAttempt = z.output<typeof attemptSchema>;
export type ReplayOutcome = z.output<typeof replayOutcomeSchema>;
