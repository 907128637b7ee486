import type { Evaluation, JudgedDecision } from "@decguard/contracts/internal";
import type { Answer } from "../result.js";
import type { JournalOptions } from "./journal.js";

export interface RunnerOptions {
  decision: JudgedDecision;
  evaluation: Pick<Evaluation, "max_concurrency" | "max_requests_per_s" | "timeout_s" | "probability_tolerance">;
  /** Once it aborts, everything rejects with the kind "interrupted". */
  signal?: AbortSignal | undefined;
  journal?: JournalOptions | undefined;
  /** Ask equal questions once, which keeps every answer in memory. Default false. */
  askOnce?: boolean;
  /** Stop when the first 20 calls all fail to reach the model. Default true. */
  earlyStop?: boolean;
  /** For each answer from the model or the journal; not for a repeat that `askOnce` saves. */
  onAnswer?: ((answer: Answer, source: "model" | "journal") => void) | undefined;
  /** For sentences that the user should see. */
  onNotice?: ((notice: string) => void) | undefined;
}
