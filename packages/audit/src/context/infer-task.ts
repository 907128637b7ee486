import { DecGuardError } from "@decguard/contracts";
import { optionName, valueFor } from "@decguard/contracts/internal";
import type { Task } from "./context.js";
import { isBlank, isFraction, labelsIn } from "./labels.js";

/** A target of whole numbers with more values than this is an amount, unless the predictions speak against it. */
const MOST_NUMBERED_CLASSES = 20;

/** Throws when whole numbers might be amounts or classes. */
export function inferTask(expected: readonly unknown[], predicted: readonly unknown[]): Task {
  const known = expected.filter((value) => !isBlank(value));
  const numbers = known.filter((value) => typeof value === "number");
  // Mostly, not all: a stray "n/a" among amounts is a bad row, and not a reason to see a thousand classes.
  const numeric = numbers.length * 2 > known.length;
  if (numeric && numbers.some(isFraction)) return "regression";
  const values = new Set(numbers).size;
  if (numeric && values > MOST_NUMBERED_CLASSES) {
    if (!hitsLikeClasses(expected, predicted)) return "regression";
    const choices = ["multiclass", "regression"].map((task) => optionName(`task: "${task}"`, `--task ${task}`));
    const found = `the target has ${values} different whole numbers, and many predictions hit theirs exactly`;
    throw new DecGuardError("usage", `${found}: are they classes or amounts? Say so with ${choices.join(" or ")}`);
  }
  if (labelsIn(known).length <= 2) return "binary";
  return numeric && predicted.some(isFraction) ? "regression" : "multiclass";
}

/**
 * A regression lands beside the right value about as often as on it, and a classifier does not. The commonest value
 * is left out, since a count that is mostly 0 is easy to hit.
 */
function hitsLikeClasses(expected: readonly unknown[], predicted: readonly unknown[]): boolean {
  if (predicted.some(isFraction)) return false;
  const pairs = expected.flatMap((truth, row) => {
    const answer = predicted[row];
    return typeof truth === "number" && typeof answer === "number" ? { truth, answer } : [];
  });
  const counts = new Map<number, number>();
  for (const { truth } of pairs) counts.set(truth, (counts.get(truth) ?? 0) + 1);
  // Classes recur, and prices that a model has learnt by heart do not.
  if (counts.size * 2 > pairs.length) return false;
  const [commonest] = [...counts].reduce((most, entry) => (entry[1] > most[1] ? entry : most), [0, 0]);
  const values = [...new Set(pairs.flatMap(({ truth, answer }) => [truth, answer]))].sort((a, b) => a - b);
  const ranks = new Map(values.map((value, rank) => [value, rank]));
  const steps = pairs
    .filter(({ truth }) => truth !== commonest)
    .map(({ truth, answer }) => Math.abs(valueFor(ranks, truth) - valueFor(ranks, answer)));
  const hits = steps.filter((step) => step === 0).length;
  const nearMisses = steps.filter((step) => step === 1).length;
  return hits >= 10 && hits > 1.5 * nearMisses;
}
