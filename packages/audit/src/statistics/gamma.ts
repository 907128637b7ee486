/**
 * The value that lies `z` standard normal units into a gamma distribution with this mean and variance, by Wilson and
 * Hilferty's approximation. Totals of rare events are skewed in this way, and so is a chi-squared statistic.
 */
export function gammaQuantile(mean: number, variance: number, z: number): number {
  if (mean <= 0) return 0;
  const spread = Math.sqrt(variance) / mean / 3;
  return mean * Math.max(0, 1 - spread ** 2 + z * spread) ** 3;
}

export const chiSquaredQuantile = (freedom: number, z: number) => gammaQuantile(freedom, 2 * freedom, z);
