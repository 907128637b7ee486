import { incompleteBeta } from "./beta.js";
import { bisect } from "./bisect.js";

/** The chance of at most `k` events in `n` trials. */
export function binomialCdf(k: number, n: number, rate: number): number {
  return k >= n ? 1 : incompleteBeta(1 - rate, n - k, k + 1);
}

/** The chance of at least `k` events in `n` trials. `k` need not be whole. */
export function binomialTail(k: number, n: number, rate: number): number {
  return k <= 0 ? 1 : incompleteBeta(rate, k, n - k + 1);
}

/** The exact (Clopper–Pearson) upper bound on a rate: the true rate is above it at most `risk` of the time. */
export function binomialUpperBound(events: number, n: number, risk: number): number {
  return bisect((rate) => binomialCdf(events, n, rate) <= risk, 0, 1);
}

/** The exact two-sided McNemar test: how often chance alone splits the changed cases at least this unevenly. */
export function mcnemarP(newlyWrong: number, newlyCorrect: number): number {
  return Math.min(1, 2 * binomialCdf(Math.min(newlyWrong, newlyCorrect), newlyWrong + newlyCorrect, 0.5));
}
