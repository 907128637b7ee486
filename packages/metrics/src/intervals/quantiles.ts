import { incompleteBeta } from "./beta.js";
import { bisect } from "./bisect.js";

/** The standard normal's quantile. Far in a tail, ask for the small probability: `1 - 1e-20` is 1. */
export function normalQuantile(p: number): number {
  return symmetricQuantile(p, normalTail);
}

/** Student's t quantile, for `df` above 0. */
export function tQuantile(p: number, df: number): number {
  return symmetricQuantile(p, (t) => studentTail(t, df));
}

/** P(T > t) for t ≥ 0. */
export function studentTail(t: number, df: number): number {
  return incompleteBeta(df / (df + t * t), df / 2, 0.5) / 2;
}

/** A run asks for the same level once for each label and segment. */
let last = { confidenceLevel: Number.NaN, z: Number.NaN };

/** How many standard errors a two-sided interval reaches: 1.96 at 0.95. */
export function zCritical(confidenceLevel: number): number {
  if (confidenceLevel !== last.confidenceLevel) last = { confidenceLevel, z: -normalQuantile(tailOf(confidenceLevel)) };
  return last.z;
}

/** As `zCritical`, for a standard error that was estimated with `df` degrees of freedom. */
export function tCritical(confidenceLevel: number, df: number): number {
  return -tQuantile(tailOf(confidenceLevel), df);
}

/** How often a two-sided interval may miss on one side. */
export function tailOf(confidenceLevel: number): number {
  if (confidenceLevel > 0 && confidenceLevel < 1) return (1 - confidenceLevel) / 2;
  throw new RangeError(`the confidence level is ${confidenceLevel}; it must lie between 0 and 1, as 0.95 does`);
}

function symmetricQuantile(p: number, upperTail: (x: number) => number): number {
  if (!(p > 0 && p < 1)) throw new RangeError(`no quantile at ${p}; the probability must lie between 0 and 1`);
  if (p === 0.5) return 0;
  const tail = Math.min(p, 1 - p);
  let high = 1;
  while (upperTail(high) > tail) high *= 2;
  return Math.sign(p - 0.5) * bisect((x) => upperTail(x) <= tail, 0, high);
}

/** The mean of max(0, Z − z) for a standard normal Z and z ≥ 0. */
export function normalExcess(z: number): number {
  return normalDensity(z) - z * normalTail(z);
}

function normalDensity(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
}

/** P(Z > z) for z ≥ 0: a power series near the centre, and Laplace's continued fraction where that would cancel. */
function normalTail(z: number): number {
  const density = normalDensity(z);
  if (z < 2.5) {
    let series = 1;
    for (let k = 81; k > 1; k -= 2) series = 1 + (series * z * z) / k;
    return 0.5 - density * z * series;
  }
  let fraction = z;
  for (let k = 80; k > 0; k--) fraction = z + k / fraction;
  return density / fraction;
}
