import { type Asker, answerOf, type CallError } from "@decguard/backends/internal";
import type { Input } from "@decguard/contracts";
import { itemAt } from "@decguard/contracts/internal";
import { asOriginal } from "../answers.js";
import { sameInput } from "../fields.js";
import type { Rule } from "../judge/rule.js";
import { noVerdict, type RepeatedEvidence, verdictOf, verdictsOf } from "../judge/verdict.js";
import { repeatsOf, storedRepeats } from "../noise.js";
import type { Pair } from "../schema/pair.js";
import type { ReplayAttempt } from "../schema/replay.js";
import type { AnsweredCase } from "../setup.js";
import { applySteps } from "../steps.js";

export type Sent = Pick<Pair, "steps" | "input" | "labels">;

/** An attempt as a replay stores it, and as the judge reads it. */
interface Asked {
  attempt: ReplayAttempt;
  evidence: RepeatedEvidence;
}

/** Asks both sides of an example, and `times` more if they fail. Its verdict is that of the first answers. */
export async function askBothSides(
  asker: Asker,
  rule: Rule,
  times: number,
  subject: AnsweredCase,
  original_input: Input,
  { steps, input, labels }: Sent,
): Promise<Asked> {
  const caseId = subject.case_id;
  const before = { caseId, input: original_input, variant: !sameInput(original_input, subject.input) };
  const after = { caseId, ...applySteps(original_input, steps, rule), input, variant: true };
  const [original, changed] = await Promise.all([asker.ask(before), asker.ask(after)]);
  const evidence = { caseId, steps, original: answerOf(original), changed: answerOf(changed) };
  const error = original.error ?? changed.error;
  const attempt = {
    original_input,
    input,
    labels,
    ...asOriginal(original),
    ...(changed.result && { result: changed.result }),
    ...(changed.answer && { answer: changed.answer }),
    ...(error && { error }),
    ...verdictOf(rule, evidence),
  };
  if (!attempt.failed || times === 0) return { attempt, evidence };

  const repeats = storedRepeats(
    await asker.askAll(repeatsOf(before, "original", times)),
    await asker.askAll(repeatsOf(after, "changed", times)),
  );
  return { attempt: { ...attempt, repeats }, evidence: { ...evidence, repeats } };
}

/** The attempt at a pair that has no changed request to send. */
export function unasked(original_input: Input, { case_id, steps, input, labels }: Pair, error: CallError): Asked {
  return {
    attempt: { original_input, input, labels, error, ...noVerdict() },
    evidence: { caseId: case_id, steps, original: undefined, changed: undefined },
  };
}

/** Gives one property's attempts the verdicts that their repeats bear out. */
export function weighRepeats(rule: Rule, asked: readonly Asked[], evaluated: number): void {
  const evidence = asked.map((one) => one.evidence);
  for (const [index, verdict] of verdictsOf(rule, evidence, evaluated).entries()) {
    Object.assign(itemAt(asked, index).attempt, verdict);
  }
}
