import { textMap } from "@decguard/contracts/internal";
import { z } from "zod";
import { checkSchema } from "./check.js";

/** Setting → a hash of its value. That is enough to name what differs, and it repeats nothing. */
const digests = textMap(z.string());

/** What shaped a run's answers, beside what the report shows. What the run did not take from its contract is absent. */
export const originSchema = z.strictObject({
  /** The question in its own words, so that a diff can show how it changed. */
  question: z.strictObject({ description: z.string().optional(), descriptions: textMap(z.string()).optional() }),
  backend: digests.optional(),
  dataset: digests.optional(),
  paraphraser: digests.optional(),
  seed: z.int().optional(),
  /** Setting → a hash of the file that it names. */
  files: digests,
  /** How long a call could take. Null for a backend that has no limit. */
  timeout_s: z.number().nullable(),
  /** A hash of the URL that `url_env` held, without its credentials. */
  url: z.string().optional(),
  /** A hash of the backend as it ran, with what the environment and its plugin's release added to its settings. */
  fingerprint: z.string().optional(),
});

/** How near a run's replies came to the limits that admitted them. */
export const marginsSchema = z.strictObject({
  probability_tolerance: z.number(),
  /** The furthest that an answer's probabilities summed from 1. */
  sum_error: z.number(),
  slowest_ms: z.number(),
  error_kinds: z.array(z.string()),
});

/** Something that a later contract asks, and that the evidence was not gathered for. Each is a check that breaks. */
export const gapSchema = checkSchema.pick({ gate: true, level: true, message: true });

export type Digests = z.output<typeof digests>;
export type Origin = z.output<typeof originSchema>;
export type Margins = z.output<typeof marginsSchema>;
export type Gap = z.output<typeof gapSchema>;
