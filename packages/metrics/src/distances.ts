import { numberAt } from "./lists.js";

/** Total variation distance, ½ Σ|p − q|: 0 for equal distributions, 1 for those that share no label. */
export function tvDistance(p: readonly number[], q: readonly number[]): number {
  return foldPairs(p, q, (sum, a, b) => sum + Math.abs(a - b)) / 2;
}

/** Jensen–Shannon divergence in bits, from 0 to 1. */
export function jsDivergence(p: readonly number[], q: readonly number[]): number {
  const term = (a: number, b: number) => (a > 0 ? a * Math.log2((2 * a) / (a + b)) : 0);
  // Rounding can leave nearly equal distributions a hair below 0.
  return Math.max(0, foldPairs(p, q, (sum, a, b) => sum + (term(a, b) + term(b, a))) / 2);
}

/** The Kullback–Leibler divergence of one coin from another, each given by its chance of heads. */
export function coinDivergence(chance: number, from: number): number {
  const term = (p: number, q: number) => (p <= 0 || q <= 0 ? 0 : p * Math.log(p / q));
  return term(chance, from) + term(1 - chance, 1 - from);
}

/** The largest move of any one label's probability. */
export function maxAbsDelta(p: readonly number[], q: readonly number[]): number {
  return foldPairs(p, q, (max, a, b) => Math.max(max, Math.abs(a - b)));
}

function foldPairs(p: readonly number[], q: readonly number[], step: (total: number, a: number, b: number) => number) {
  if (p.length !== q.length) {
    throw new RangeError(`cannot compare distributions over ${p.length} and ${q.length} labels`);
  }
  return p.reduce((total, a, index) => step(total, a, numberAt(q, index)), 0);
}
