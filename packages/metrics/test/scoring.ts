import { Estimates, metricsIn, PairedScorecard, partsFor, Scorecard } from "@decguard/metrics/internal";

/** The row of an answer, `{ distribution, selected }`, to a case whose right label is `truth`. */
export const scored = ({ distribution, selected }, truth) => ({
  distribution,
  selected,
  confidence: distribution[selected],
  truth,
  correct: selected === truth,
});

const scoringOf = (options) => ({ bins: 10, confidenceThreshold: null, histograms: false, ...options });
const ofOneValue = (use) => metricsIn(use).filter(({ perLabel }) => !perLabel);
const byName = (metrics, read) => Object.fromEntries(metrics.map((metric) => [metric.name, read(metric)]));
const present = (all) => Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));

/** Each metric of a test on these rows, and the intervals that there are. */
export function measured(options, rows) {
  const scoring = scoringOf(options);
  const card = new Scorecard(scoring, partsFor(metricsIn("test"), scoring));
  for (const row of rows) card.add(row);
  const estimates = new Estimates(card, 0.95);
  return {
    estimates,
    values: byName(ofOneValue("test"), (metric) => estimates.of(metric).value),
    intervals: present(byName(ofOneValue("test"), (metric) => estimates.of(metric).interval)),
  };
}

/** The paired intervals of a diff of these pairs of rows. */
export function compared(options, pairs) {
  const paired = new PairedScorecard(scoringOf(options), metricsIn("diff"));
  for (const [before, after] of pairs) paired.add(before, after);
  const intervals = present(byName(ofOneValue("diff"), (metric) => paired.change(metric, 0.95).interval));
  return { paired, intervals, correctness: paired.correctness };
}
