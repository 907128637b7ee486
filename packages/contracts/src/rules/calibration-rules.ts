import { quote } from "@decguard/policy/internal";
import { ANSWER_FORMS, answerShortfall } from "../decision/answer-form.js";
import { backendsOf } from "../decision/decision.js";
import { calibrationOf } from "../decision/for-backend.js";
import type { Issue } from "../messages/issues.js";
import { didYouMean, listOf } from "../messages/suggest.js";
import { fallbacksOf } from "../schema/policy.js";
import type { Subject } from "./gate-rules.js";

/** The rule that each calibration has a model which it can be applied to. */
export function* calibrationsFit({ contract, decision, refused }: Subject): Iterable<Issue> {
  const declared = backendsOf(contract);
  for (const [name, { bias }] of Object.entries(contract.calibration ?? {})) {
    const path = ["calibration", name];
    if (name !== "default" && !declared.has(name) && !refused("backends", name)) {
      const names = [...new Set(["default", ...declared.keys()])];
      yield { path, message: `${quote(name)} is no backend${didYouMean(name, names) || `; use ${listOf(names)}`}` };
    }
    if (bias !== undefined && decision.type !== "noul") {
      yield { path: [...path, "bias"], message: "is for noul decisions only" };
    }
    const answers = ANSWER_FORMS.find((form) => form === declared.get(name)?.answers);
    const shortfall = answerShortfall("distribution", { answers }, "that backend");
    if (shortfall) yield { path, message: shortfall };
  }

  const fallbacks = contract.policy?.after_fallback ? fallbacksOf(contract.policy) : [];
  if (fallbacks.length > 1 && fallbacks.some((name) => calibrationOf(contract, name))) {
    const message = `cannot tell whose calibration to apply: the routes fall back to ${listOf(fallbacks)}; use one of them`;
    yield { path: ["policy", "after_fallback"], message };
  }
}
