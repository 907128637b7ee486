import { count } from "@decguard/contracts/internal";
import { ACTIONS } from "@decguard/policy/internal";
import type { LabelledSample } from "@decguard/production/internal";
import { z } from "zod";

const probability = z.number().min(0);

export const labelledSampleSchema = z.strictObject({
  hash: z.string(),
  size: count,
  drawn_from: z.number(),
  records: z.array(
    z.strictObject({
      rank: count,
      weight: z.number().min(1),
      selected: count,
      confidence: probability.optional(),
      distribution: z.array(probability).readonly().optional(),
      truth: count.optional(),
      correct: z.boolean().optional(),
      action: z.enum(ACTIONS).optional(),
      segments: z.array(z.string().nullable()),
      window: z.string().nullable(),
    }),
  ),
}) satisfies z.ZodType<LabelledSample>;
