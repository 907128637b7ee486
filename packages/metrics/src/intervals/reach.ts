import { binomialUpperBound } from "./binomial.js";

/** What is known of the values behind a mean. */
export interface Scatter {
  /** It may be an effective size, and so a fraction. */
  n: number;
  /** Of one value, with `n` as its divisor. */
  variance: number;
}

/**
 * How far the true mean can lie to one side of the measured one, but for a chance of `risk`. No value can lie further
 * than `room` to that side.
 *
 * Of all values with this mean and variance, the most skewed have a few at that end and the rest in one spot. Their
 * mean moves with the share at the end, which has an exact (Clopper–Pearson) bound. With no variance, that bound is the
 * share that `n` cases can miss altogether. With many cases, the reach comes to z standard errors.
 */
export function reachWithin(room: number, { n, variance }: Scatter, risk: number): number {
  const shareAtEnd = variance / (variance + room * room);
  if (!(room > 0 && shareAtEnd < 1)) return 0;
  const mostAtEnd = binomialUpperBound(shareAtEnd * n, n, risk);
  return (room * (mostAtEnd - shareAtEnd)) / (1 - shareAtEnd);
}
