import { counted, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import type { TestEvidence } from "../documents/test-report.js";
import { answersOf } from "../origin/margins.js";

/**
 * Warns of answers for which a chat server listed fewer tokens than there are labels, which the `openai` provider
 * records as `candidates`. A label that is missing from a full list is merely unlikely, and is no cause for a warning.
 */
export function missingLabelChecks(run: TestEvidence): Check[] {
  if (run.backend.provider !== "openai") return [];
  const answers = [...answersOf(run)];
  const cutShort = answers.filter(({ metadata }) => metadata.candidates !== undefined).length;
  if (cutShort === 0) return [];
  const message =
    `${whole(cutShort)} of ${counted(answers.length, "answer")} had labels missing, as the server gave fewer candidates ` +
    "than there are labels; those count as 0, which overstates confidence; check top_logprobs, top_k and top_p";
  return [{ gate: "missing_labels", level: "warning", status: "warn", message }];
}
