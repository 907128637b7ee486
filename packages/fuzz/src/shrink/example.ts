import type { Input } from "@decguard/contracts";
import type { Step } from "../schema/step.js";
import type { Frame } from "../steps.js";

/** An input and a change to it. */
export interface Example {
  input: Input;
  steps: Step[];
}

/** Asks the model. When the candidate still fails it becomes the smallest example so far, and the answer is true. */
export type Attempt = (candidate: Example) => Promise<boolean>;

/** Offers examples that are strictly smaller than the one it was given, which is why repeating the passes ends. */
export type Pass = (example: Example, attempt: Attempt, frame: Frame) => Promise<void>;

/**
 * Removes runs of items for as long as what is kept still fails: halves, then quarters, down to single items. One item
 * that matters among n is found in about 2·log₂ n attempts.
 */
export async function dropItems<Item>(
  items: readonly Item[],
  fails: (kept: Item[]) => Promise<boolean>,
): Promise<void> {
  let kept = items;
  let run = kept.length;
  do {
    run = Math.ceil(Math.min(run, kept.length) / 2);
    for (let start = 0; start < kept.length; ) {
      const fewer = kept.toSpliced(start, run);
      if (await fails(fewer)) kept = fewer;
      else start += run;
    }
  } while (run > 1);
}
