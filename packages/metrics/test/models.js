/** Simulated models, whose true metrics can be read off a very large sample. */

function draw(random, weights) {
  let left = random.next() * weights.reduce((sum, weight) => sum + weight, 0);
  return Math.max(
    0,
    weights.findIndex((weight) => {
      left -= weight;
      return left < 0;
    }),
  );
}

export function normal(random) {
  return Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
}

function softmax(logits) {
  const weights = logits.map(Math.exp);
  const sum = weights.reduce((total, weight) => total + weight, 0);
  return weights.map((weight) => weight / sum);
}

/** A case as noisy evidence for its label. `priors` weighs the labels, and `skill` is the strength of the signal. */
export function simulatedCase(random, { priors, skill }) {
  const expected = draw(random, priors);
  const logits = priors.map(
    (prior, label) => Math.log(prior) + skill * (normal(random) + (label === expected ? skill : 0)),
  );
  return { expected, logits };
}

/** Calibrated at a sharpness of 1 and no noise; overconfident above. */
export function answer(random, logits, { sharpness = 1, noise = 0 }) {
  const distribution = softmax(logits.map((logit) => sharpness * logit + (noise && noise * normal(random))));
  return { distribution, selected: distribution.indexOf(Math.max(...distribution)) };
}
