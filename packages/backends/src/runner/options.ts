import type { Evaluation, JudgedDecision } from "@decguard/contracts/internal";
import type { Answer } from "../result.js";
import type { CacheOptions } from "../store/cache.js";
import type { JournalOptions } from "../store/journal.js";
import type { BudgetLimits } from "./budget.js";
import type { Question } from "./question.js";

/** Where an answer came from. A "probe" is a call that checks on the backend or the cache, and answers no question. */
export type AnswerSource = "model" | "journal" | "cache" | "probe";

export interface RunnerOptions extends BudgetLimits {
  decision: JudgedDecision;
  evaluation: Pick<Evaluation, "max_concurrency" | "max_requests_per_s" | "timeout_s" | "probability_tolerance">;
  /** Once it aborts, everything rejects with the kind "interrupted". */
  signal?: AbortSignal | undefined;
  journal?: JournalOptions | undefined;
  cache?: CacheOptions | undefined;
  /** The calls of `checkStore`, which comes before the first question. Default 10 with a cache, and otherwise none. */
  spotCheck?: number | undefined;
  /** Ask equal questions once, which keeps every answer in memory. Default false. */
  askOnce?: boolean;
  /** Stop when the backend fails from the start or goes away. Default true. */
  earlyStop?: boolean;
  /** For each answer, but not for a repeat that `askOnce` saves. */
  onAnswer?: ((answer: Answer, source: AnswerSource, question: Question) => void) | undefined;
  /** For sentences that the user should see. */
  onNotice?: ((notice: string) => void) | undefined;
}
