import { isObject, itemAt, quote } from "@decguard/contracts/internal";
import { complementOf } from "@decguard/policy/internal";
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
  const follow = (value: unknown, step: string) =>
    Array.isArray(value) && /^(0|[1-9]\d*)$/.test(step) ? value[Number(step)] : member(value, step);
  return (json) => steps.reduce(follow, json);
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
export function fromPositive(p: unknown, { labels, positions }: ShownDecision): Record<string, number> {
  if (typeof p !== "number" || !(p >= 0 && p <= 1)) {
    throw new InvalidResponse(`the probability of the positive label is ${quote(p)}, not a number from 0 to 1`);
  }
  const complement = complementOf(p);
  return Object.fromEntries(labels.map((label, index) => [label, positions[index] === 0 ? p : complement]));
}
