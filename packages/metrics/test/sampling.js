import { CATALOGUE, Estimates, partsFor, randomStream, Scorecard, zCritical } from "@decguard/metrics/internal";
import { answer, simulatedCase } from "./models.js";

/** The row of an answer, given as one probability for each label. */
export function rowOf(distribution, truth) {
  const confidence = Math.max(...distribution);
  const selected = distribution.indexOf(confidence);
  return { distribution, selected, confidence, truth, correct: selected === truth };
}

/** The rows of a simulated model. With `steps`, its probabilities are multiples of `1 / steps`, such as 0 and 1. */
export function simulatedRows(model, size) {
  const random = randomStream("rows", model.name);
  const rounded = (p) => (model.steps ? Math.round(p * model.steps) / model.steps : p);
  return Array.from({ length: size }, () => {
    const { expected, logits } = simulatedCase(random, model);
    return rowOf(answer(random, logits, model).distribution.map(rounded), expected);
  });
}

/**
 * How the intervals of the metrics `names` do on `runs` samples of `n` rows, with the whole `population` as the truth.
 * `width` is their mean width divided by the true spread, 2z standard deviations of the estimate, so 1 is ideal.
 */
export function widthAndCoverage(population, { names, n, runs, level = 0.95 }) {
  const labels = population[0].distribution.length;
  const type = labels === 2 ? "noul" : "choice";
  const scoring = { type, labels, bins: 10, confidenceThreshold: null, histograms: false };
  const metrics = names.map((name) => CATALOGUE[name]);
  const estimatesOf = (rows) => {
    const card = new Scorecard(scoring, partsFor(metrics, scoring));
    for (const row of rows) card.add(row);
    return new Estimates(card, level);
  };
  const random = randomStream("samples", String(n));
  const whole = estimatesOf(population);
  const samples = Array.from({ length: runs }, () =>
    estimatesOf(Array.from({ length: n }, () => random.pick(population))),
  );

  const figuresOf = (metric) => {
    const truth = whole.of(metric).value;
    const estimates = samples.map((sample) => sample.of(metric));
    const meanOf = (read) => estimates.reduce((sum, estimate) => sum + read(estimate), 0) / runs;
    const centre = meanOf(({ value }) => value);
    const spread = 2 * zCritical(level) * Math.sqrt(meanOf(({ value }) => (value - centre) ** 2));
    return {
      width: meanOf(({ interval: [low, high] }) => high - low) / spread,
      coverage: meanOf(({ interval: [low, high] }) => Number(low <= truth && truth <= high)),
    };
  };
  return Object.fromEntries(names.map((name) => [name, figuresOf(CATALOGUE[name])]));
}
