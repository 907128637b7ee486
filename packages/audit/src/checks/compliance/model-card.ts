import { fold } from "@decguard/contracts/internal";
import { isBlank } from "../../context/labels.js";
import { type StandardCheck, skipped } from "../standard-check.js";
import { joined, named } from "../wording.js";

/** `Credit-scoring`, `creditScoring` and `credit_scoring` are all `credit scoring`. */
const words = (text: string) => fold(text.replace(/([a-z])([A-Z])/g, "$1 $2")).replace(/[\s_-]+/g, " ");

function isFilled(value: unknown): boolean {
  if (typeof value === "object" && value !== null) return value instanceof Date || Object.values(value).some(isFilled);
  return !isBlank(value) && !/^(?:todo|tbd|tbc|[-?.…]+)$/.test(fold(String(value)));
}

/** A step that was taken, as opposed to a field that says it was not. */
const isDone = (value: unknown) =>
  isFilled(value) &&
  !/^(?:false|0|n|n\/a|(?:no|not|none|pending|planned|in progress)\b.*)$/s.test(words(String(value)));

export const modelCard: StandardCheck<"model_card"> = {
  category: "compliance",
  blocking: true,
  run({ modelCard: card }, { required_fields, high_risk_use_cases }) {
    if (!card) return skipped("There is no model card (set model_card).");
    const fields = new Map(Object.entries(card).map(([name, value]) => [words(name), value]));
    const useCase = words(JSON.stringify(fields.get("use case") ?? ""));
    const highRisk = high_risk_use_cases.find((use) => useCase.includes(words(use)));
    const safeguards = highRisk === undefined ? [] : ["dpia_completed", "explainability_method"];
    const absent = required_fields.filter((name) => !isFilled(fields.get(words(name))));
    const undone = safeguards.filter((name) => !isDone(fields.get(words(name))) && !absent.includes(name));

    const because = `, which the high-risk use ${named(highRisk ?? "")} needs`;
    const lacks = [joined(absent, 8), undone.length > 0 && joined(undone) + because].filter(Boolean);
    const missing = [...absent, ...undone];
    return {
      verdict: missing.length > 0 ? "risk" : "ok",
      detail:
        missing.length > 0
          ? `The model card lacks ${lacks.join(", and also ")}.`
          : `The model card has every required field${highRisk ? `, and ${joined(safeguards)}${because}` : ""}.`,
      metadata: { value: missing.length, limit: 0, missing, high_risk: highRisk !== undefined },
    };
  },
};
