import { z } from "zod";
import { catalogueGates } from "./gates.js";
import { answersSetting, distinct, share, text, textMap } from "./values.js";

const gates = z
  .strictObject({
    ...catalogueGates("check"),
    ...catalogueGates("drift"),
    max_confidence_tv_distance: share.describe("Highest distance between the confidence histogram and the baseline's."),
    max_label_tv_distance: share.describe("Highest distance between the mix of selected labels and the baseline's."),
    max_score_psi: z
      .number()
      .min(0)
      .describe("Highest population stability index of P(positive), or else of the confidence."),
    max_feature_psi: z.number().min(0).describe("Highest population stability index of each of production.features."),
    min_estimated_accuracy: share.describe("Lowest accuracy estimated from confidence and the baseline's calibration."),
  })
  .partial();

const nameOrNames = z.union([text, textMap(text)], { error: "must be a name, or a map of names" });

const columns = z
  .strictObject({
    probabilities: nameOrNames.describe("The field that holds them all, or a name for each label."),
    decision: text.describe("The name of the decision that the record belongs to."),
    selected: text.describe("The label that was selected."),
    confidence: text.describe("The probability of the selected label."),
    outcome: text.describe("The true label."),
    outcome_correct: text.describe("Whether the selected label was right."),
    action: text.describe("The action that the policy took."),
    fallback: text.describe("Whether the fallback model answered."),
    timestamp: text.describe("When the decision was made."),
    latency_ms: text.describe("How long the model took, in milliseconds."),
    cost: text.describe("What the call cost."),
    id: text.describe("The record's id, by which outcomes are joined."),
    input: text.describe("What the model was asked about."),
    backend: text.describe("The name of the backend that answered."),
    model: text.describe("The model that answered."),
    model_version: text.describe("The version of that model."),
    metadata: nameOrNames.describe("The field that holds the segment keys, or a name for each key."),
  })
  .partial();

function isTimezone(name: string): boolean {
  if (/^(?:UTC|GMT|Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)$/i.test(name)) return true;
  // Intl takes abbreviations too, and reads BST as Bangladesh.
  if (name.length <= 3) return false;
  try {
    new Intl.DateTimeFormat("en-US", { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

export const productionSchema = z.strictObject({
  answers: answersSetting,
  segments: distinct(text)
    .default([])
    .describe("Metadata keys, or model, model_version, backend, selected or action, to group by."),
  features: distinct(text).optional().describe("Metadata keys, numeric or not, whose drift max_feature_psi limits."),
  min_segment_size: z
    .int()
    .min(1)
    .default(1)
    .describe("A group with fewer records behind a metric is not gated on it."),
  window: z
    .enum(["hour", "day", "week"])
    .optional()
    .describe("Shows the trend over windows of this length, in UTC, and looks for lasting changes."),
  on_change: z
    .enum(["note", "warn", "fail"])
    .default("note")
    .describe("What a lasting change over the windows does to the verdict."),
  columns: columns.optional().describe("The log's own name or dotted path for each field of a record."),
  timezone: text
    .refine(isTimezone, 'must be UTC, the name of a zone such as Europe/Rome, or an offset such as "+05:30"')
    .optional()
    .describe("What a timestamp with no offset means: UTC, a zone such as Europe/Rome, or an offset such as +05:30."),
  ignore_fields: distinct(text).default([]).describe("Fields of a JSON record to pass over instead of refusing."),
  other_decisions: z.enum(["error", "skip"]).default("error").describe("What to do with another decision's records."),
  max_bad_record_rate: share
    .default(0)
    .describe("The share of records that may be bad. They are left out, counted and listed."),
  requirements: gates.prefault({}).describe("Gates on all records that fail the check."),
  warnings: gates.prefault({}).describe("Gates on all records that warn."),
  segment_requirements: gates.prefault({}).describe("Gates on each group that fail the check."),
  segment_warnings: gates.prefault({}).describe("Gates on each group that warn."),
});

export type Production = z.output<typeof productionSchema>;
export type ProductionGates = z.output<typeof gates>;
