import { fieldOf, highRiskUse, isFilled, words } from "../card-fields.js";
import { type StandardCheck, skipped } from "../standard-check.js";
import { joined, named } from "../wording.js";

/** A step that was taken, as opposed to a field that says it was not. */
const isDone = (value: unknown) =>
  isFilled(value) &&
  !/^(?:false|0|n|n\/a|(?:no|not|none|pending|planned|in progress)\b.*)$/s.test(words(String(value)));

export const modelCard: StandardCheck<"model_card"> = {
  category: "compliance",
  blocking: true,
  run({ modelCard: card }, { required_fields, high_risk_use_cases }) {
    if (!card) return skipped("There is no model card (set model_card).");
    const highRisk = highRiskUse(card, high_risk_use_cases);
    const safeguards = highRisk === undefined ? [] : ["dpia_completed", "explainability_method"];
    const absent = required_fields.filter((name) => !isFilled(fieldOf(card, name)));
    const undone = safeguards.filter((name) => !isDone(fieldOf(card, name)) && !absent.includes(name));

    const because = `, which the high-risk use ${named(highRisk ?? "")} needs`;
    const lacks = [joined(absent, 8), undone.length > 0 && joined(undone) + because].filter(Boolean);
    const missing = [...absent, ...undone];
    return {
      verdict: missing.length > 0 ? "risk" : "ok",
      detail:
        missing.length > 0
          ? `The model card lacks ${lacks.join(", and also ")}.`
          : `The model card has every required field${highRisk ? `, and ${joined(safeguards)}${because}` : ""}.`,
      faults: missing,
      metadata: { value: missing.length, limit: 0, missing, high_risk: highRisk !== undefined },
    };
  },
};
