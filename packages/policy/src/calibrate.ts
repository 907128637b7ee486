/** How one model's probabilities are mended. `decguard calibrate` fits it. */
export interface Calibration {
  /** Divides the logarithm of each probability. Above 1 it makes the model less sure, and below 1 more. */
  readonly temperature: number;
  /** For `noul`: is then added to the log-odds of the first label. Default 0. */
  readonly bias?: number | undefined;
}

/** A lower probability counts as this much. No temperature could move a 0. */
export const PROBABILITY_FLOOR = 1e-6;

/** The calibrated form of a raw distribution. Tests and applications both use this function, so they agree. */
export function calibrate(raw: readonly number[], { temperature, bias = 0 }: Calibration): number[] {
  const logits = raw.map(
    (p, position) => Math.log(Math.max(p, PROBABILITY_FLOOR)) / temperature + (position ? 0 : bias),
  );
  // Relative to the highest, so that a low temperature cannot round every weight to 0.
  const top = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - top));
  const sum = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / sum);
}
