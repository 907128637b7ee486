import { certifyChoices, randomStream } from "@decguard/metrics/internal";

// Models whose true error is known for every threshold and every cascade. The tests draw a few datasets from each
// population, and tools/bench/guarantees.js draws many.

/**
 * A population is a grid of equally likely kinds of case, by how easy the case is and by a second trait. A model gives
 * each kind a confidence and a chance of being wrong, so the truth is a sum over the grid.
 */
const SIDE = 60;
const KINDS = Array.from({ length: SIDE * SIDE }, (_, kind) => ({
  ease: (Math.floor(kind / SIDE) + (kind % SIDE) / SIDE) / SIDE,
  trait: ((kind % SIDE) + Math.floor(kind / SIDE) / SIDE) / SIDE,
}));

/** `focus` is how far its confidence follows the ease of a case. Its error is linear in its confidence. */
function model({ atTop, atBottom = atTop, focus = 1, steps, labelOnly, silent = 0 }) {
  const kinds = KINDS.map(({ ease, trait }) => {
    const sureness = focus * ease + (1 - focus) * trait;
    const stated = steps ? Math.floor(sureness * steps) / steps : sureness;
    return { confidence: labelOnly ? 0 : stated, error: atTop + (atBottom - atTop) * (1 - sureness) };
  });
  return { kinds, silent, labelOnly };
}

const justMisses = (focus) => model({ atTop: 0.1001, focus });
const cheap = model({ atTop: 0, atBottom: 0.5 });

export const CASCADE_POPULATIONS = [
  { name: "2 models that just miss everywhere", n: 1000, models: [justMisses(1), justMisses(0)] },
  { name: "4 models that just miss everywhere", n: 1000, models: [1, 0.7, 0.3, 0].map(justMisses) },
  { name: "a weak and a fair model", n: 2000, models: [cheap, model({ atTop: 0, atBottom: 0.25, focus: 0.5 })] },
  { name: "a strong second model, label only", n: 2000, models: [cheap, model({ atTop: 0.05, labelOnly: true })] },
  {
    name: "3 models with tied confidences and unanswered cases",
    n: 1500,
    models: [
      model({ atTop: 0.02, atBottom: 0.4, steps: 10, silent: 0.05 }),
      model({ atTop: 0.2, atBottom: 0, focus: 0.2, steps: 20 }),
      model({ atTop: 0, atBottom: 0.22, focus: 0.6, steps: 5, silent: 0.1 }),
    ],
  },
].map((population) => ({ ...population, maxError: 0.1 }));

/** The true error among accepted answers. A model alone has no `second`. */
function trueError(first, firstThreshold, second, secondThreshold) {
  let accepted = 0;
  let wrong = 0;
  for (const [kind, answer] of first.kinds.entries()) {
    if (answer.confidence >= firstThreshold) {
      accepted += 1;
      wrong += answer.error;
    } else if (second && second.kinds[kind].confidence >= secondThreshold) {
      accepted += 1 - second.silent;
      wrong += (1 - second.silent) * second.kinds[kind].error;
    }
  }
  return wrong / accepted;
}

/**
 * `broken` is the share of datasets in which any row misses the target, so it covers every way of picking one.
 * `yield` is the mean coverage of the best cascade.
 */
export function simulateCascades({ name, n, maxError, models }, datasets) {
  const random = randomStream("cascade", name);
  const pairs = models.flatMap((first, i) => models.flatMap((_, j) => (i < j && !first.labelOnly ? [[i, j]] : [])));
  let broken = 0;
  let accepted = 0;
  for (let dataset = 0; dataset < datasets; dataset++) {
    const drawn = Array.from({ length: n }, () => Math.floor(random.next() * KINDS.length));
    const outcomes = models.map(({ kinds, silent }) =>
      drawn.map((kind) => {
        const { confidence, error } = kinds[kind];
        return random.next() < silent ? undefined : { confidence, correct: random.next() >= error };
      }),
    );
    const stages = pairs.map(([i, j]) => [outcomes[i], outcomes[j]]);
    const found = certifyChoices(outcomes, stages, { maxError, confidenceLevel: 0.95 });
    const errors = [
      ...found.models.map((cut, i) => (cut ? trueError(models[i], cut.threshold) : 0)),
      ...found.cascades.map((point, pair) => {
        const [first, second] = pairs[pair].map((position) => models[position]);
        return point ? trueError(first, point.first_threshold, second, point.second_threshold) : 0;
      }),
    ];
    if (errors.some((error) => error > maxError)) broken++;
    accepted += Math.max(...found.cascades.map((point) => point?.accepted ?? 0));
  }
  return { broken: broken / datasets, yield: accepted / (n * datasets) };
}
