import { answerOf } from "@decguard/backends/internal";
import { quote } from "@decguard/contracts/internal";
import { randomStream } from "@decguard/metrics/internal";
import { textOf } from "./fields.js";
import type { Rule } from "./judge/rule.js";
import { propertyOf } from "./properties/table.js";
import type { Step } from "./schema/step.js";
import type { AnsweredCase } from "./setup.js";
import { applySteps, type Request, requestKey } from "./steps.js";

export interface Change {
  steps: Step[];
  request: Request;
}

/** The paraphrases of a case's text. */
export type Paraphrases = (subject: AnsweredCase, text: string) => readonly Step[];

export const pairId = (property: string, caseId: string, sample: number) => `${property}/${caseId}/${sample}`;

/**
 * One property's distinct changes to one case, or why there is none. They depend on nothing but the arguments, which
 * is what lets a seed regenerate a pair and lets shards add up.
 */
export function changesOf(
  rule: Rule,
  seed: number,
  subject: AnsweredCase,
  paraphrasesOf?: Paraphrases,
): Change[] | string {
  const { property: name, settings, labels, textField } = rule;
  const { input, case_id } = subject;
  const property = propertyOf(name);
  const text = textOf(input, textField);
  const paraphrases = (name === "paraphrase" && paraphrasesOf?.(subject, text ?? "")) || [];
  // Asking again needs no text.
  if (property.changes === "text" && text === undefined && paraphrases[0]?.op !== "repeat") {
    return textField ? `the input has no text in ${quote(textField)}` : "the input is an object; set fuzz.text_field";
  }

  const random = randomStream(seed, name, case_id);
  const selected = answerOf(subject)?.selected;
  const seen = new Set([requestKey({ input }, rule)]);
  const changes: Change[] = [];
  for (const steps of property.generate({ input, text: text ?? "", labels, selected, random, paraphrases }, settings)) {
    const request = applySteps(input, steps, rule);
    const key = requestKey(request, rule);
    if (seen.has(key)) continue;
    seen.add(key);
    changes.push({ steps, request });
    if ("samples" in settings && changes.length === settings.samples) break;
  }
  return changes.length > 0 ? changes : property.nothingToChange;
}
