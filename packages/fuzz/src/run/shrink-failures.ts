import { answerOf } from "@decguard/backends/internal";
import { itemAt } from "@decguard/contracts/internal";
import { asReduced, setReduced } from "../answers.js";
import { pairsToShrink } from "../failures.js";
import { claimsOf } from "../judge/claims.js";
import { sidesOf } from "../judge/compare.js";
import { estimate, freshSides } from "../judge/confirm.js";
import { judgeReduced } from "../judge/judge-block.js";
import { noVerdict } from "../judge/verdict.js";
import type { Pair } from "../schema/pair.js";
import type { ShrinkJob } from "../shrink/search.js";
import { applySteps } from "../steps.js";
import type { Session } from "./session.js";

/** A candidate is asked once, so with a noisy model it must clear its limit by this many standard deviations. */
const DEVIATIONS = 3;

/** Gives each property's worst failures their `reduced`. */
export async function shrinkFailures(session: Session, failing: readonly Pair[]): Promise<void> {
  const { minimize, max_minimize_calls } = session.run.fuzz;
  const pairs = minimize && max_minimize_calls > 0 ? pairsToShrink(failing, session.run.fuzz) : [];
  if (pairs.length === 0) return;
  // Shares are fixed beforehand. Passing on what one search leaves would make the others depend on which ends first.
  const budget = Math.min(max_minimize_calls, Math.floor(session.callsLeft / pairs.length));
  const jobs = pairs.map((pair) => ({ ...jobFor(session, pair), budget, caseId: pair.case_id }));

  session.begin("shrinking", budget * pairs.length);
  const { shrinkAll } = await import("../shrink-pool.js");
  const shrunk = await shrinkAll(jobs, session.run.asker, session.run.workers);
  for (const [nth, { smallest, calls, exhausted }] of shrunk.entries()) {
    const pair = itemAt(pairs, nth);
    const job = itemAt(jobs, nth);
    const { input: original_input, steps, original, changed } = smallest;
    const { input, shown: { labels } = job.rule } = applySteps(original_input, steps, job.rule);
    const evidence = {
      original_input,
      steps,
      input,
      labels: [...labels],
      ...asReduced(original, changed),
      calls,
      exhausted,
    };
    setReduced(pair, judgeReduced(job.rule, { ...evidence, ...noVerdict() }, job.failure.original));
  }
}

function jobFor(session: Session, pair: Pair): Omit<ShrinkJob, "budget"> {
  const { rule, original: subject } = session.originOf(pair);
  const { steps, violations, flip, repeats } = pair;
  const { input } = subject;
  const original = answerOf(subject);
  const changed = answerOf(pair);
  if (!original || !changed) throw new Error(`${pair.id} failed without an answer`);
  // A changed answer is the plainest failure to look at, so where it counts it is the one to keep.
  const byFlip = flip && rule.settings.max_flip_rate !== undefined;
  const reason = (byFlip ? undefined : violations[0]?.limit) ?? "max_flip_rate";
  const fresh = freshSides(rule, repeats);
  const claims = fresh.length > 0 ? claimsOf(rule, steps, sidesOf(rule, original, changed), reason) : [];
  const spread = Math.max(0, ...claims.map((claim) => estimate(claim, fresh).deviation));
  return { rule, failure: { input, steps, original, changed }, reason, margin: DEVIATIONS * spread };
}
