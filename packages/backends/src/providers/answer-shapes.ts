import { isObject, itemAt, quote, valueAt } from "@decguard/contracts/internal";
import { complementOf, readDistribution } from "@decguard/policy/internal";
import { InvalidResponse } from "../errors.js";
import type { ShownDecision } from "../request.js";

export function member(value: unknown, key: string): unknown {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** Follows a JSON Pointer (RFC 6901). */
export function pointerReader(pointer: string): (json: unknown) => unknown {
  const steps = pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return (json) => valueAt(json, steps);
}

/** The JSON Pointer to a member of the object at `pointer`. */
export const pointerTo = (pointer: string, key: string) =>
  `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** How the label at a position of the contract was shown. */
export const shownLabelAt = ({ labels, positions }: ShownDecision, position: number) =>
  itemAt(labels, positions.indexOf(position));

/** A map from pairs, in which a label that stands twice is an error and not the later one's win. */
export function keyedOnce(pairs: (readonly [string, unknown])[]): Record<string, unknown> {
  const seen = new Set<string>();
  for (const [label] of pairs) {
    if (seen.has(label)) throw new InvalidResponse(`the answer gives ${quote(label)} twice`);
    seen.add(label);
  }
  return Object.fromEntries(pairs);
}

/** A yes/no answer from the probability of the contract's first label, wherever that was shown. */
export function fromPositive(p: unknown, { labels, positions }: ShownDecision, tolerance = 0): Record<string, number> {
  if (typeof p !== "number" || !(p >= 0 && p <= 1 + tolerance)) {
    throw new InvalidResponse(`the probability of the positive label is ${quote(p)}, not a number from 0 to 1`);
  }
  const complement = Math.max(0, complementOf(p));
  return Object.fromEntries(labels.map((label, index) => [label, positions[index] === 0 ? p : complement]));
}

/** The probabilities of exactly these `names`, in their order. */
export function distributionOver(probabilities: unknown, names: readonly string[], tolerance: number): number[] {
  const distribution = readDistribution(probabilities, names, tolerance);
  if (typeof distribution === "string") throw new InvalidResponse(distribution);
  return distribution;
}

/** A server that names its `choice` beside the probabilities must agree with them. */
export function requireTopChoice(
  choice: unknown,
  names: readonly string[],
  distribution: number[],
  tolerance: number,
): void {
  if (choice === undefined || choice === null) return;
  const chosen = distribution[names.indexOf(String(choice))];
  if (chosen === undefined) throw new InvalidResponse(`the choice ${quote(choice)} is not one of the labels`);
  if (distribution.some((p) => p - chosen > tolerance + 1e-9)) {
    throw new InvalidResponse(`the choice ${quote(choice)} is not the label with the top probability`);
  }
}
