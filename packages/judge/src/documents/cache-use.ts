import { usageSchema } from "@decguard/backends/internal";
import { count } from "@decguard/contracts/internal";
import { z } from "zod";

/** What a run took from its cache. The answers themselves look the same wherever they came from. */
export const cacheUseSchema = z.strictObject({
  reused: count,
  /** When the oldest reused answer was paid for. Null when none was reused. */
  oldest: z.iso.datetime().nullable(),
  /** The calls that were made to see whether the model is still the same. */
  spot_checks: count,
  /** How the model had changed, if the spot check found that it had. Then nothing was reused. */
  change: z.string().nullable(),
  /** The tokens and cost of the answers that were not reused. */
  paid: usageSchema.omit({ model_versions: true }),
});

export type CacheUse = z.output<typeof cacheUseSchema>;
