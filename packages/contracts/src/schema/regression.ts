import { z } from "zod";
import { catalogueGates, zeroUnlessSet } from "./gates.js";
import { distinct, share, text } from "./values.js";

const changeGates = catalogueGates("diff");

const regressionGates = z
  .strictObject({
    ...changeGates,
    max_answer_flip_rate: share.describe("Highest share of cases whose selected label changed."),
    max_newly_wrong_rate: share.describe("Highest share of labelled cases that were right and are now wrong."),
    max_segment_accuracy_drop: share.describe("Highest fall in accuracy in any segment."),
    max_mean_tv_distance: share.describe("Highest mean total variation distance between the two answers to a case."),
    max_mean_confidence_shift: share.describe("Highest mean absolute change in confidence."),
    max_missing_rate: share.describe(
      "Highest share of the baseline's cases that the candidate lacks, or that are left out.",
    ),
  })
  .partial();

export const regressionSchema = regressionGates.extend({
  max_error_rate_increase: zeroUnlessSet(changeGates.max_error_rate_increase),
  segment_by: distinct(text).default([]).describe("Metadata keys to break down by. Default evaluation.segment_by."),
  min_segment_size: z.int().min(1).default(5).describe("A segment with fewer labelled cases is listed, not gated."),
  warnings: regressionGates.prefault({}).describe("The same gates, which warn instead of failing."),
});

export type RegressionGates = z.output<typeof regressionGates>;
