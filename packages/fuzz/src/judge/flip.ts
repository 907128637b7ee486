import { itemAt } from "@decguard/contracts/internal";
import { propertyOf } from "../properties/table.js";
import type { Step } from "../schema/step.js";
import type { Rule } from "./rule.js";

/** Whether the property holds it against the model that the selected label went from one position to another. */
export function isFlip({ property, labels, settings }: Rule, steps: readonly Step[], was: number, is: number): boolean {
  if (was === is) return false;
  const { flipsTo, directional, watch } = propertyOf(property);
  const target = flipsTo?.(steps);
  if (target !== undefined) return target === labels[is];
  // The weights grow the wrong way, so a label with a smaller one lies in the declared direction.
  const weights = directional && watch?.(steps, labels, settings).weights;
  return !weights || itemAt(weights, is) >= itemAt(weights, was);
}
