import type { Input } from "@decguard/contracts";
import type { Rule } from "./judge/rule.js";
import { changesOf } from "./plan.js";
import type { StepOf } from "./schema/step.js";
import { applySteps, stepOf } from "./steps.js";

/** An input with one field set to another value. */
export interface FieldChange {
  step: StepOf<"set">;
  /** Makes the input anew. To keep one for each field of a wide row would take memory in the square of its width. */
  makeInput(): Input;
}

/**
 * The distinct changes that a rule makes to one field, for a caller that knows which values the field can hold: `fit`
 * turns each value that the property proposes into one of those. The seed and the `key` fix all that is random.
 */
export function fieldChanges(
  rule: Rule,
  { seed, key, input }: { seed: number; key: string; input: Input },
  fit: (proposed: unknown) => unknown = (proposed) => proposed,
): FieldChange[] {
  const proposals = changesOf(rule, seed, { case_id: key, input });
  const byValue = new Map<unknown, FieldChange>();
  for (const { steps } of typeof proposals === "string" ? [] : proposals) {
    const proposed = stepOf(steps, "set");
    if (!proposed) throw new RangeError(`${rule.property} sets no field`);
    const step = { ...proposed, to: fit(proposed.to) };
    if (step.to !== step.from) byValue.set(step.to, { step, makeInput: () => applySteps(input, [step], rule).input });
  }
  return [...byValue.values()];
}
