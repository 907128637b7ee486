import type { Question } from "@decguard/backends/internal";
import { itemAt } from "@decguard/contracts/internal";
import { ofDifferentCases } from "../failures.js";
import { PROBES, repeatsOf, storedRepeats } from "../noise.js";
import type { Probe } from "../schema/block.js";
import type { Pair } from "../schema/pair.js";
import { applySteps } from "../steps.js";
import type { Session } from "./session.js";

/** Gives failing pairs their repeats, the worst first. One that the budget does not reach stays a failure. */
export async function repeatFailures(session: Session, failing: readonly Pair[]): Promise<void> {
  const times = session.run.fuzz.confirm_repeats;
  const questions: Question[] = [];
  /** Where in `questions` the repeats of each original, and of each pair's two sides, start. */
  const originals = new Map<string, number>();
  const starts = new Map<Pair, [original: number, changed: number]>();

  /** Adds the repeats of one side, and returns where they start. */
  function add(question: Question, side: "original" | "changed"): number {
    const start = questions.length;
    questions.push(...repeatsOf(question, side, times));
    return start;
  }

  for (const pair of failing) {
    const { rule, original } = session.originOf(pair);
    const { case_id: caseId, input } = original;
    if (questions.length + (originals.has(caseId) ? 1 : 2) * times > session.callsLeft) break;
    const start = originals.get(caseId) ?? add({ caseId, input }, "original");
    originals.set(caseId, start);
    starts.set(pair, [start, add({ caseId, ...applySteps(input, pair.steps, rule) }, "changed")]);
  }

  const answers = await session.askAll("repeats", questions);
  const from = (start: number) => answers.slice(start, start + times);
  for (const [pair, [original, changed]] of starts) pair.repeats = storedRepeats(from(original), from(changed));
}

/** Asks the originals of the worst failures once more. */
export async function probeNoise(session: Session, failing: readonly Pair[]): Promise<Probe[]> {
  const questions = ofDifferentCases(failing, Math.min(PROBES, session.callsLeft)).flatMap((pair) =>
    repeatsOf({ caseId: pair.case_id, input: session.originOf(pair).original.input }, "probe", 1),
  );
  const answers = await session.askAll("repeats", questions);
  return questions.map(({ caseId }, nth) => ({ case_id: caseId, ...itemAt(answers, nth) }));
}
