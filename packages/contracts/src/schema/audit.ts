import { z } from "zod";
import { distinct, label, text, textMap } from "./values.js";

const group = z
  .strictObject({
    from: text.describe("The field that the attribute is derived from."),
    cuts: z
      .array(z.number())
      .min(1)
      .refine((cuts) => cuts.every((cut, index) => cut > (cuts[index - 1] ?? -Infinity)), "must rise")
      .optional()
      .describe("Cuts a number into bands. A value on a cut belongs to the band below."),
    map: textMap(text).optional().describe("Value → the name of its group."),
  })
  .refine(({ cuts, map }) => (cuts === undefined) !== (map === undefined), "needs one of cuts and map");

/** Other keys are the check's settings, which the check validates. */
const check = z.looseObject({
  enabled: z.boolean().default(true).describe("False leaves the check out."),
  blocking: z.boolean().optional().describe("Whether a risk fails the run or only warns."),
});

const accepted = z.strictObject({
  check: text.describe("The check whose finding was reviewed."),
  attribute: text.optional().describe("Only its finding on this protected attribute."),
  feature: text.optional().describe("Only its finding on this feature."),
  covers: distinct(text)
    .min(1)
    .optional()
    .describe("The faults that were reviewed, as the finding's metadata lists them. Any other makes it count again."),
  reason: text.regex(/\S/, "must say why").describe("Why the finding is acceptable. It is shown beside the finding."),
  up_to: z
    .union([z.number(), textMap(z.number())])
    .optional()
    .describe(
      "The finding counts again when its value is worse. For a check with several limits: measure → its bound.",
    ),
  until: z.iso
    .date("must be a date such as 2027-06-30")
    .optional()
    .describe("The finding counts again in a document that is made after this day, in UTC."),
});

export type Acceptance = z.output<typeof accepted>;

/** Where the audit cuts P(positive) when nothing says otherwise. */
export const EVEN_CUT = 0.5;

export const auditTask = z.enum(["binary", "multiclass", "regression"]);

/** The settings that an audit runs with, and that a document stores. */
export const auditSchema = z.strictObject({
  protected: distinct(text).default([]).describe("Metadata keys, input fields, columns or groups to compare."),
  groups: textMap(group).default({}).describe("Attributes derived from a field."),
  favourable: distinct(label).min(1).optional().describe("The labels that are good for the person concerned."),
  reference: text.optional().describe("The training data, to look for overlap and drift."),
  model_card: text.optional().describe("A YAML or JSON model card."),
  min_group_size: z.int().min(1).default(30).describe("Smaller groups are listed, not scored."),
  intersectional: z.boolean().default(false).describe("Also compares pairs of protected attributes."),
  include_plugins: z.boolean().default(true).describe("Whether installed check plugins run."),
  require: distinct(text).default([]).describe("Checks that fail when they are skipped."),
  checks: textMap(check).default({}).describe("Check → its settings."),
  accepted: z.array(accepted).optional().describe("Findings that were reviewed, and do not count."),
  only: distinct(text).default([]).describe("Runs just these checks or categories."),
  target: text.optional().describe("For a table: the column that holds the truth."),
  prediction: text.optional().describe("For a table: the column that holds a label, a number or P(positive)."),
  champion: text.optional().describe("For a table: the column that holds the predictions of the model in use."),
  expected_loss: text.optional().describe("For a table: the column that holds each row's expected loss."),
  attributions: text.optional().describe("For a table: how the names of the columns of contributions begin."),
  task: auditTask.optional().describe("For a table: the kind of prediction. Inferred from the target if absent."),
  positive: label.optional().describe("For a binary table: the positive label."),
  threshold: z.number().default(EVEN_CUT),
  weight: text.optional().describe("The column, metadata key or input field that holds each row's weight."),
  ignore: distinct(text).optional().describe("For a table: columns that are no features."),
  categorical: distinct(text).optional().describe("Features whose numbers are codes, and not amounts."),
});

/** The section as it is written. The default of its threshold depends on the decision, so the loader fills it in. */
export const auditSectionSchema = auditSchema.extend({
  threshold: z
    .number()
    .optional()
    .describe("Where P(positive) or a table's score is cut. Default decision.threshold, or else 0.5."),
});

export type AuditSection = z.output<typeof auditSectionSchema>;
export type AuditSettings = z.output<typeof auditSchema>;
