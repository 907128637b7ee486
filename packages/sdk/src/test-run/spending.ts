import {
  type Answer,
  type AnswerSource,
  answerOf,
  type ModelAnswer,
  type Runner,
  usageOf,
} from "@decguard/backends/internal";
import type { TestEvidence } from "@decguard/judge/internal";

/** Follows a run's answers, for what its report says about their cost that its results do not. */
export class Spending {
  /** The answers that this run has paid for, before `--resume` or after it. */
  readonly paid: ModelAnswer[] = [];
  /** Every answer that is not a case's own, once each. */
  readonly #extras: ModelAnswer[] = [];
  #spotChecks = 0;
  #change: string | undefined;

  note(ended: Answer, source: AnswerSource, isOfCase: boolean): void {
    const answer = answerOf(ended);
    if (!answer) return;
    if (source !== "cache") this.paid.push(answer);
    // A reused answer still says which version gave it, but its tokens were an earlier run's.
    if (!isOfCase) this.#extras.push(source === "cache" ? { ...answer, metadata: {} } : answer);
  }

  noteSpotCheck(calls: number, change: string | undefined): void {
    this.#spotChecks = calls;
    this.#change = change;
  }

  evidence({ store }: Runner): Pick<TestEvidence, "extra_usage" | "cache"> {
    const extra_usage = usageOf(this.#extras);
    if (!store.cache) return { extra_usage };
    const { model_versions, ...paid } = usageOf(this.paid);
    const cache = {
      reused: store.reused,
      oldest: store.reused > 0 ? new Date(store.oldestReused).toISOString() : null,
      spot_checks: this.#spotChecks,
      change: this.#change ?? null,
      paid,
    };
    return { extra_usage, cache };
  }
}
