import { z } from "zod";
import { LIMITS } from "../support/limits.js";
import { distinct, label, name, share, text, textMap } from "./values.js";

export const decisionType = z.enum(["choice", "noul", "score"]);

/** The key that holds each type's labels. */
export const LABELS_KEY = { choice: "options", noul: "labels", score: "levels" } as const;

const labels = distinct(label).min(2).max(LIMITS.labels);

export const decisionSchema = z.strictObject({
  name: name.describe("Names the decision in reports and production records."),
  type: decisionType.describe("choice picks one of options, noul is yes or no, and score picks one of ordered levels."),
  description: text.optional().describe("The question that the model answers."),
  options: labels.optional().describe("For choice: the labels. A tie goes to the earlier one."),
  labels: labels.max(2).optional().describe("For noul: two labels, the positive one first. Default [yes, no]."),
  levels: labels.optional().describe("For score: the levels, lowest first."),
  threshold: share
    .optional()
    .describe(
      "For noul: the positive label is selected when its probability is at least this. Default the likelier label.",
    ),
  descriptions: textMap(text).optional().describe("Label → what it means, for backends that can use it."),
});
