/** Label → probability. Key order means nothing: JavaScript reorders keys such as "10" and "2". */
export type Probabilities<Label extends string = string> = Readonly<Record<Label, number>>;

export const DEFAULT_TOLERANCE = 0.001;

/** Room for rounding in the sum itself: `Math.abs(0.99 - 1)` is above 0.01. */
const SUM_SLACK = 1e-9;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A value as a message shows it: quoted, and short. */
export function quote(value: unknown): string {
  const text = typeof value === "string" || typeof value === "object" ? JSON.stringify(value) : String(value);
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

/**
 * The probabilities in the order of `labels`, or a sentence that says why they are no distribution over exactly those
 * labels. Nothing is filled in or rescaled.
 */
export function readDistribution(answer: unknown, labels: readonly string[], tolerance: number): number[] | string {
  if (!isObject(answer)) return "probabilities must be an object from label to number";
  const keys = Object.keys(answer);
  const distribution = new Array<number>(labels.length);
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
  const known = new Set(labels);
  const stranger = Object.keys(answer).find((key) => !known.has(key));
  return stranger === undefined ? "" : `${prefix}${quote(stranger)} is not one of the labels`;
}

/** The position of the top probability. A tie goes to the earlier label. */
export function selectLabel(distribution: readonly number[]): number {
  let selected = 0;
  let top = -1;
  let index = 0;
  for (const p of distribution) {
    if (p > top) {
      top = p;
      selected = index;
    }
    index++;
  }
  return selected;
}
