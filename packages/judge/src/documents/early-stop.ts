import { count } from "@decguard/contracts/internal";
import { z } from "zod";

/** What a run that `--until-sure` stopped early knows of the full run. */
export const earlyStopSchema = z.strictObject({
  /** The cases of the full run. */
  of: count,
  /** It fixes the order in which they are asked. */
  seed: z.int(),
  /** How many of them have each value, as it is written, of each key in `evaluation.segment_by`. */
  segments: z.array(z.strictObject({ key: z.string(), sizes: z.array(z.tuple([z.string(), count])) })),
});

export type EarlyStop = z.output<typeof earlyStopSchema>;
