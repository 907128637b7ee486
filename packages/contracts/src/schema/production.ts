import { z } from "zod";
import { catalogueGates } from "./gates.js";
import { answersSetting, distinct, share, text } from "./values.js";

const segmentGates = z.strictObject(catalogueGates("check")).partial();

const overallGates = segmentGates
  .extend({
    ...catalogueGates("drift"),
    max_confidence_tv_distance: share.describe("Highest distance between the confidence histogram and the baseline's."),
    max_label_tv_distance: share.describe("Highest distance between the mix of selected labels and the baseline's."),
    min_estimated_accuracy: share.describe("Lowest accuracy estimated from confidence and the baseline's calibration."),
  })
  .partial();

export const productionSchema = z.strictObject({
  answers: answersSetting,
  segments: distinct(text)
    .default([])
    .describe("Metadata keys, or model, model_version, backend, selected or action, to group by."),
  min_segment_size: z
    .int()
    .min(1)
    .default(1)
    .describe("A group with fewer records behind a metric is not gated on it."),
  window: z.enum(["hour", "day", "week"]).optional().describe("Shows the trend over windows of this length, in UTC."),
  ignore_fields: distinct(text).default([]).describe("Fields of a JSON record to pass over instead of refusing."),
  other_decisions: z.enum(["error", "skip"]).default("error").describe("What to do with another decision's records."),
  requirements: overallGates.prefault({}).describe("Gates on all records that fail the check."),
  warnings: overallGates.prefault({}).describe("Gates on all records that warn."),
  segment_requirements: segmentGates.prefault({}).describe("Gates on each group that fail the check."),
  segment_warnings: segmentGates.prefault({}).describe("Gates on each group that warn."),
});

export type Production = z.output<typeof productionSchema>;
export type ProductionGates = z.output<typeof overallGates>;
