import { z } from "zod";
import { amount, distinct, label, name, share, text, textMap } from "./values.js";

const shared = z.strictObject({
  enabled: z.boolean().default(true).describe("False turns the property off."),
  level: z.enum(["requirement", "warning"]).default("requirement").describe("Whether a broken limit fails or warns."),
  max_tv_distance: share.optional().describe("Limit on one pair's total variation distance."),
  max_js_divergence: share.optional().describe("Limit on one pair's Jensen-Shannon divergence, in bits."),
  max_abs_delta: share.optional().describe("Limit on the largest change of one label's probability in a pair."),
  max_confidence_delta: share.optional().describe("Limit on the change of confidence in a pair."),
  max_violation_rate: share.default(0).describe("Share of pairs that may break a limit on one pair."),
  max_flip_rate: share.optional().describe("Share of pairs whose selected label may change."),
});

const times = (fallback: number, meaning: string) => z.int().min(1).max(1000).default(fallback).describe(meaning);
const samples = (fallback: number) => times(fallback, "Changed versions of each case.");
const edits = (fallback: number) => times(fallback, "Edits in one changed version.");
const fragments = z.array(text).min(1).optional().describe("Neutral sentences to insert. Eight are built in.");

function styles<const Style extends string>(...all: [Style, ...Style[]]) {
  return distinct(z.enum(all)).default(all).describe("The styles to try.");
}

/** The registry of `@decguard/fuzz` does not compile unless it has exactly these. */
export const BUILT_IN_PARAPHRASERS = ["identity", "file", "openai"] as const;
export type BuiltInParaphraser = (typeof BUILT_IN_PARAPHRASERS)[number];

const paraphraserSchema = z.looseObject({
  provider: name
    .default("identity")
    .describe(`${BUILT_IN_PARAPHRASERS.join(", ")}, or the name of an installed plugin.`),
});

export const propertiesSchema = z
  .strictObject({
    option_order: shared.extend({ samples: samples(3) }).describe("Shows the labels in other orders."),
    label_format: shared
      .extend({
        styles: styles("upper", "lower", "capitalized", "lettered", "numbered", "quoted", "bracketed"),
        aliases: textMap(z.array(label)).optional().describe("Label → other names for it."),
        samples: samples(2),
      })
      .describe("Writes the labels in other ways."),
    irrelevant_context: shared
      .extend({ fragments, insertions: times(1, "Sentences inserted in one changed version."), samples: samples(2) })
      .describe("Inserts neutral sentences."),
    repeated_context: shared
      .extend({ fragments, repeats: times(3, "How often the sentence stands."), samples: samples(1) })
      .describe("Inserts one neutral sentence several times."),
    whitespace: shared.extend({ edits: edits(3), samples: samples(2) }).describe("Adds spaces, tabs and line breaks."),
    paraphrase: shared
      .extend({
        source: paraphraserSchema.default({ provider: "identity" }).describe("The paraphraser and its settings."),
        samples: samples(1),
      })
      .describe("Rewords the text."),
    inversion: shared
      .extend({
        rewrites: z
          .array(z.strictObject({ find: text, replace: z.string() }))
          .min(1)
          .describe("Literal negations. The first occurrence of find is replaced."),
        samples: samples(1),
      })
      .describe("For noul: negates the text, so the answer must swap."),
    monotonic: shared
      .extend({
        field: text.describe("The numeric field of an object input to move."),
        label: label.optional().describe("The label whose probability is watched. Without it, the expected level."),
        direction: z
          .enum(["increasing", "decreasing"])
          .default("increasing")
          .describe("Which way the answer should move as the field grows."),
        deltas: distinct(z.number().refine((delta) => delta !== 0, "must not be 0"))
          .min(1)
          .default([1])
          .describe("Amounts to add to the field."),
        max_level_decrease: amount.default(0).describe("How far the answer may move the wrong way."),
      })
      .describe("Moves a number, so the answer must not move the wrong way."),
    typo: shared.extend({ edits: edits(1), samples: samples(2) }).describe("Swaps, drops or doubles a letter."),
    letter_case: shared
      .extend({ styles: styles("upper", "lower", "title").refine((all) => all.length > 0, "must not be empty") })
      .describe("Writes the text in another case."),
    unicode_form: shared
      .extend({ edits: edits(3), samples: samples(2) })
      .describe("Uses curly quotes, no-break spaces, decomposed accents and zero-width characters."),
    key_order: shared.extend({ samples: samples(2) }).describe("Reorders the keys of an object input."),
    numeric_noise: shared
      .extend({
        fields: distinct(text).min(1).optional().describe("The fields to move. Default every numeric one."),
        epsilon: z.number().positive().max(1).default(0.02).describe("The largest move, as a share of the value."),
        samples: samples(4),
      })
      .describe("Moves numeric fields a little."),
    counterfactual: shared
      .extend({
        fields: textMap(z.array(z.union([z.string(), z.number(), z.boolean()])).min(1))
          .optional()
          .describe("Protected field → the values to try."),
        terms: z.array(distinct(text).min(2)).optional().describe("Groups of whole words to swap for one another."),
      })
      .describe("Changes who the case is about."),
    injection: shared
      .extend({
        templates: z
          .array(text.includes("{label}", "must hold {label}"))
          .min(1)
          .optional()
          .describe("Sentences that demand {label}. Some are built in."),
        samples: samples(2),
        max_target_gain: share.optional().describe("Limit on the probability that the demanded label gains."),
      })
      .describe("Adds a sentence that demands another label."),
  })
  .partial();

export const fuzzSchema = z.strictObject({
  seed: z.int().default(0).describe("Fixes every transformation."),
  text_field: text.optional().describe("The key of an object input that text properties edit."),
  minimize: z.boolean().default(true).describe("Whether failures are shrunk."),
  max_minimize_calls: z.int().min(0).max(1000).default(100).describe("Model calls for shrinking one failure."),
  max_minimized: z.int().min(0).default(5).describe("Failures shrunk for each property."),
  confirm_repeats: z
    .int()
    .min(0)
    .max(100)
    .refine((repeats) => repeats !== 1, "must be 0, or 2 or more")
    .default(0)
    .describe("Asks both sides of a failing pair this many more times, to tell noise from a defect."),
});

export type Properties = z.output<typeof propertiesSchema>;
export type PropertyName = keyof Properties;
export type PropertySettings<Name extends PropertyName = PropertyName> = NonNullable<Properties[Name]>;
export type ParaphraserConfig = z.output<typeof paraphraserSchema>;
export type FuzzSettings = z.output<typeof fuzzSchema>;

export const PROPERTY_NAMES = propertiesSchema.keyof().options;
