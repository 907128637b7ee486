import { ACTIONS } from "@decguard/policy/internal";
import { z } from "zod";
import { label, name, share, textMap } from "./values.js";

const route = z.strictObject({
  when: z
    .strictObject({
      confidence_gte: share.describe("The selected label's probability is at least this."),
      selected_in: z.array(label).min(1).describe("The selected label is one of these."),
      margin_gte: share.describe("The selected label's probability is at least this much above every other label's."),
      probability_gte: textMap(share).describe(
        "Label → its least probability, whichever label is selected. With several labels, each must have its own.",
      ),
    })
    .partial()
    .optional()
    .describe("Conditions that must all hold. The last route has none."),
  action: z.enum(ACTIONS).describe("What the application should do."),
  backend: name.optional().describe("For fallback: the declared backend that the application should ask."),
});

export const policySchema = z.strictObject({
  routes: z.array(route).min(1).describe("The first route that matches an answer wins."),
  after_fallback: z
    .array(route)
    .min(1)
    .optional()
    .describe("The routes for the fallback's answer, with no further fallback."),
});

export type PolicyTable = z.output<typeof policySchema>;

/** The backends that the routes fall back to. */
export function fallbacksOf({ routes }: PolicyTable): string[] {
  return [...new Set(routes.flatMap(({ backend }) => backend ?? []))];
}
