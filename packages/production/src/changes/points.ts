import { addAt, sumOf } from "@decguard/metrics/internal";

/** One window's values of a metric, each between 0 and 1. A share is the mean of values that are 0 or 1. */
export interface Point {
  window: number;
  n: number;
  sum: number;
  squares: number;
}

/** Confidences are tallied to a millionth, so a smaller variance cannot be told from none. */
export const LEAST_VARIANCE = 1e-6;

/** The number, mean and variance of all the values behind some points. */
export function levelOf(points: readonly Point[]): { n: number; mean: number; variance: number } {
  const n = sumOf(points.map((point) => point.n));
  const mean = sumOf(points.map((point) => point.sum)) / n;
  const variance = sumOf(points.map((point) => point.squares)) / n - mean ** 2;
  return { n, mean, variance: Math.max(LEAST_VARIANCE, variance) };
}

/** The place of a window in a rhythm that repeats after `period` windows, such as its day of the week. */
export function phaseOf({ window }: Point, period: number): number {
  return ((window % period) + period) % period;
}

export function totalsByPhase(points: readonly Point[], period: number): { n: number[]; sum: number[] } {
  const n = new Array<number>(period).fill(0);
  const sum = new Array<number>(period).fill(0);
  for (const point of points) {
    addAt(n, phaseOf(point, period), point.n);
    addAt(sum, phaseOf(point, period), point.sum);
  }
  return { n, sum };
}
