import type { Input } from "@decguard/contracts";
import type { Answer } from "../result.js";

export interface Question {
  caseId: string;
  input: Input;
  /** The labels as shown, with each one's position in the contract. Default the contract's own. */
  shown?: { labels: readonly string[]; positions: readonly number[] };
  /**
   * Equal questions are asked once in a run. A repeat number above 0 makes this another question, for when asking
   * again is the point. Default 0.
   */
  repeat?: number;
  /**
   * Set when this is not the case as its dataset has it. The model then gets it under an id of its own, as it does a
   * repeat, since a server may keep its answers by id. The answer is still filed under `caseId`.
   */
  variant?: boolean;
}

/** The one door to the model, as the engines see it. The runner behind it owns concurrency, rate and the journal. */
export interface Asker {
  /** A failed call is an `Answer` too. This rejects only when the whole run must stop. */
  ask(question: Question): Promise<Answer>;
  /** The answers in the order of the questions, at any concurrency. */
  askAll(questions: readonly Question[]): Promise<Answer[]>;
  /**
   * Keeps another paid result, which must be JSON, in the journal: a resumed run gets it back without `compute`. The
   * key must hold all that the result depends on. A rejection is not kept. With no journal this only calls `compute`.
   */
  remember<Value>(key: string, compute: () => Promise<Value>): Promise<Value>;
}
