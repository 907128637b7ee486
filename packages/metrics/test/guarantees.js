import { certifyEachGroup, certifyRecall, randomStream } from "@decguard/metrics/internal";

// Populations whose true error or recall is known at every threshold. The tests draw a few datasets from each, and
// tools/bench/guarantees.js draws many.

const confidenceLevel = 0.95;

/** Confidence is uniform, so that the error above `t` is the mean of `errorAt` from there to 1. */
const linear = (atTop, atBottom) => ({
  errorAt: (confidence) => atTop + (atBottom - atTop) * (1 - confidence),
  errorAbove: (t) => atTop + ((atBottom - atTop) * (1 - t)) / 2,
});
const repeated = (count, label) => Array.from({ length: count }, () => ({ weight: 1, ...label }));

export const LABEL_POPULATIONS = [
  { name: "6 labels that all just miss", n: 1800, maxError: 0.1, labels: repeated(6, linear(0.1001, 0.1001)) },
  { name: "6 labels whose error rises past it", n: 3000, maxError: 0.1, labels: repeated(6, linear(0, 0.3)) },
  {
    name: "2 common labels, and 10 rare ones that just miss",
    n: 1500,
    maxError: 0.1,
    labels: [...repeated(2, { weight: 10, ...linear(0, 0.3) }), ...repeated(10, linear(0.1001, 0.1001))],
  },
];

/** `broken` is the share of datasets in which any label's threshold misses the target. `yield` is the mean coverage. */
export function simulatePerLabel({ name, n, maxError, labels }, datasets) {
  const random = randomStream("per label", name);
  const tickets = labels.flatMap(({ weight }, position) => new Array(weight).fill(position));
  let broken = 0;
  let accepted = 0;
  for (let dataset = 0; dataset < datasets; dataset++) {
    const groups = labels.map(() => []);
    for (let row = 0; row < n; row++) {
      const position = tickets[Math.floor(random.next() * tickets.length)];
      const confidence = random.next();
      groups[position].push({ confidence, correct: random.next() >= labels[position].errorAt(confidence) });
    }
    const found = certifyEachGroup(groups, { maxError, confidenceLevel });
    const misses = ({ threshold }, position) => threshold !== null && labels[position].errorAbove(threshold) > maxError;
    if (found.some(misses)) broken++;
    for (const label of found) accepted += label.accepted;
  }
  return { broken: broken / datasets, yield: accepted / (n * datasets) };
}

/** A probability is uniform, or with `steps` one of that many equally likely values. `silent` cases get no answer. */
export const RECALL_POPULATIONS = [
  { name: "no ties", n: 200, maxMissed: 0.1, silent: 0 },
  { name: "probabilities in steps that just miss", n: 300, maxMissed: 0.0999, silent: 0, steps: 20 },
  { name: "4% unanswered", n: 400, maxMissed: 0.1, silent: 0.04 },
  { name: "unanswered cases alone just miss", n: 200, maxMissed: 0.1, silent: 0.1001 },
];

/** `broken` is the share of datasets whose cut truly catches too little. `yield` is the share that have a cut. */
export function simulateRecall({ name, n, maxMissed, silent, steps }, datasets) {
  const random = randomStream("recall", name);
  const draw = () => (steps ? Math.floor(random.next() * steps) / steps : random.next());
  let broken = 0;
  let certified = 0;
  for (let dataset = 0; dataset < datasets; dataset++) {
    const own = Array.from({ length: n }, draw).filter(() => random.next() >= silent);
    const { threshold } = certifyRecall(
      { own, others: [], unanswered: n - own.length },
      { maxMissed, confidenceLevel },
    );
    if (threshold === null) continue;
    certified++;
    if (silent + (1 - silent) * threshold > maxMissed) broken++;
  }
  return { broken: broken / datasets, yield: certified / datasets };
}
