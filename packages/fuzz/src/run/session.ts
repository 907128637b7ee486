import type { Answer, Asker, Question } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { type Evaluation, optionName, type PropertyName, valueFor } from "@decguard/contracts/internal";
import type { FuzzPlan } from "../count.js";
import type { Rule } from "../judge/rule.js";
import { type AnsweredCase, rulesOf } from "../setup.js";

type FuzzPhase = "paraphrasing" | "pairs" | "repeats" | "shrinking";

export interface FuzzRun extends FuzzPlan {
  cases: readonly AnsweredCase[];
  asker: Asker;
  /** Model calls for all phases. Throws when the pairs alone need more. Repeats come next, and shrinking last. */
  maxCalls?: number | undefined;
  /** Whether the asker has a question's answer from an earlier run, so that it takes nothing from `maxCalls`. */
  isFree?: ((question: Question) => boolean) | undefined;
  /** For a paid paraphraser: calls in flight, and seconds for one. */
  evaluation: Pick<Evaluation, "max_concurrency" | "timeout_s">;
  signal?: AbortSignal | undefined;
  /** Threads for shrinking. Default up to 4. The result is the same with any number. */
  workers?: number | undefined;
  /** Before each phase that has work. For shrinking, `questions` is an upper bound. */
  onPhase?: ((phase: FuzzPhase, questions: number) => void) | undefined;
  /** For sentences that the user should see. */
  onNotice?: ((notice: string) => void) | undefined;
  /** After each call to a paid paraphraser, which the asker cannot report. */
  onParaphrased?: (() => void) | undefined;
}

/** What the phases of one run share, and the calls that it has left. */
export class Session {
  readonly rules: ReadonlyMap<PropertyName, Rule>;
  readonly cases: ReadonlyMap<string, AnsweredCase>;
  #callsLeft: number;

  constructor(readonly run: FuzzRun) {
    this.rules = rulesOf(run.properties, run.fuzz, run.decision);
    this.cases = new Map(run.cases.map((original) => [original.case_id, original]));
    this.#callsLeft = run.maxCalls ?? Infinity;
  }

  /** A question that the journal answers counts too, so that a resumed run ends as an unbroken one does. */
  get callsLeft(): number {
    return this.#callsLeft;
  }

  begin(phase: FuzzPhase, questions: number): void {
    if (this.run.signal?.aborted) throw new DecGuardError("interrupted", "interrupted");
    if (questions > 0) this.run.onPhase?.(phase, questions);
  }

  askAll(phase: FuzzPhase, questions: readonly Question[]): Promise<Answer[]> {
    const { isFree, maxCalls } = this.run;
    const calls = isFree && maxCalls !== undefined ? questions.filter((one) => !isFree(one)).length : questions.length;
    if (calls > this.#callsLeft) {
      const message = `the properties need ${calls} calls, but ${optionName("maxCalls")} leaves ${this.#callsLeft}`;
      throw new DecGuardError(
        "usage",
        `${message}; raise it, or use ${optionName("sample")} or ${optionName("properties", "--property")}`,
      );
    }
    this.#callsLeft -= calls;
    this.begin(phase, questions.length);
    return this.run.asker.askAll(questions);
  }

  /** The rule and the case of a pair that this run made. */
  originOf({ property, case_id }: { property: PropertyName; case_id: string }) {
    return { rule: valueFor(this.rules, property), original: valueFor(this.cases, case_id) };
  }
}
