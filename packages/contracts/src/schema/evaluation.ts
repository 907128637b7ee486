import { z } from "zod";
import { distinct, share, text } from "./values.js";

export const probabilityTolerance = z.number().positive().max(0.1);

export const evaluationSchema = z.strictObject({
  confidence_threshold: share.optional().describe("An answer less confident than this counts as an abstention."),
  calibration_bins: z.int().min(1).max(1000).default(10).describe("Equal-width confidence bins behind ECE."),
  probability_tolerance: probabilityTolerance
    .optional()
    .describe("How far probabilities may sum from 1. Default 0.001, and more with a systemone backend."),
  max_concurrency: z.int().min(1).max(256).default(4).describe("Model calls in flight at once."),
  max_requests_per_s: z.number().positive().optional().describe("Model calls started per second."),
  timeout_s: z.number().positive().default(300).describe("Seconds for one call to a plugin or callable backend."),
  segment_by: distinct(text).default([]).describe("Metadata keys that the test report breaks down by."),
  min_segment_size: z.int().min(1).default(5).describe("A segment with fewer labelled cases is listed, not gated."),
  min_evidence: z.int().min(1).optional().describe("A requirement that rests on fewer cases or records fails."),
  confidence_level: z.number().min(0.5).lt(1).default(0.95).describe("The level of every interval."),
  on_uncertain: z
    .enum(["point", "warn", "fail"])
    .default("point")
    .describe("When a limit lies inside its metric's interval: let the estimate decide, warn, or fail."),
});

/** With the tolerance filled in, whose default depends on the rest of the contract. */
export type Evaluation = z.output<typeof evaluationSchema> & { probability_tolerance: number };
