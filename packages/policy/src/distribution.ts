import { isObject, quote } from "./values.js";

/** Label → probability. Key order means nothing: JavaScript reorders keys such as "10" and "2". */
export type Probabilities<Label extends string = string> = Readonly<Record<Label, number>>;

export const DEFAULT_TOLERANCE = 0.001;

/** Room for rounding in the sum itself: `Math.abs(0.99 - 1)` is above 0.01. */
export const SUM_SLACK = 1e-9;

/**
 * The probabilities in the order of `labels`, or a sentence that says why they are no distribution over exactly those
 * labels. Nothing is filled in or rescaled.
 */
export function readDistribution(answer: unknown, labels: readonly string[], tolerance: number): number[] | string {
  if (!isObject(answer)) return "probabilities must be an object from label to number";
  const keys = Object.keys(answer);
  const distribution: number[] = [];
  let sum = 0;
  let index = 0;
  for (const label of labels) {
    // Keys mostly come in the labels' order, which saves a look-up.
    if (keys[index] !== label && !Object.hasOwn(answer, label)) {
      return `no probability for ${quote(label)}${strangerIn(answer, labels, "; ")}`;
    }
    const p = answer[label];
    if (typeof p !== "number" || !(p >= 0 && p < Infinity)) {
      // An object from a model can be circular, so it is not shown.
      const shown = p && typeof p === "object" ? "an object" : quote(p);
      return `the probability of ${quote(label)} is ${shown}, not a number from 0 to 1`;
    }
    distribution[index++] = p;
    sum += p;
  }
  if (keys.length !== labels.length) return strangerIn(answer, labels, "");
  if (Math.abs(sum - 1) > tolerance + SUM_SLACK) {
    return `probabilities sum to ${+sum.toPrecision(9)}, not to 1 within ${tolerance}`;
  }
  return distribution;
}

function strangerIn(answer: object, labels: readonly string[], prefix: string): string {
  const stranger = Object.keys(answer).find((key) => !labels.includes(key));
  return stranger === undefined ? "" : `${prefix}${quote(stranger)} is not one of the labels`;
}

/** A value this close to its limit holds: `1 - 0.07` is not 0.93. */
export const SLACK = 1e-12;

/** The probability of the other of two labels. It is rounded, or 1 - 0.07 would be shown as 0.9299999999999999. */
export function complementOf(probability: number): number {
  return Number((1 - probability).toPrecision(15));
}

/**
 * The position of the selected label, which is the likeliest one. A tie goes to the earlier label. A yes/no decision
 * may have a `threshold` instead: its first label is then selected when its probability is at least that.
 */
export function selectLabel(distribution: readonly number[], threshold?: number): number {
  if (threshold !== undefined) return Number(distribution[0]) >= threshold - SLACK ? 0 : 1;
  // Spreading the list into `Math.max` would make `policy.route` a quarter slower.
  return distribution.reduce((top, p, position) => (p > Number(distribution[top]) ? position : top), 0);
}
