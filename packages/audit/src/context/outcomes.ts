import { DecGuardError } from "@decguard/contracts";
import {
  byLabel,
  isObject,
  itemAt,
  listOf,
  nameFinder,
  nameMatcher,
  notALabel,
  quote,
} from "@decguard/contracts/internal";
import { readDistribution, selectLabel } from "@decguard/policy/internal";
import type { CheckContext, GateInput, Task, Value } from "./context.js";
import { inferTask } from "./infer-task.js";
import { conventionalPair, isBlank, isFraction, labelsIn } from "./labels.js";
import type { Refuse } from "./origin.js";

export type Outcomes = Pick<
  CheckContext,
  "task" | "labels" | "expected" | "predicted" | "probabilities" | "favourable"
>;

const TASK_OF = {
  binary: "binary",
  multiclass: "multiclass",
  regression: "regression",
  noul: "binary",
  choice: "multiclass",
  score: "multiclass",
} as const;

/** Exported probabilities are often rounded to two decimals, so their sum strays further the more labels there are. */
export const roundingTolerance = (labels: number) => Math.min(0.1, Math.max(0.02, labels / 200));

const usage = (message: string) => new DecGuardError("usage", message);

/** The truth and the model's answers in the one form that checks see. */
export function resolveOutcomes(given: GateInput, refuse: Refuse, tolerance?: number): Outcomes {
  const task = taskOf(given);
  if (task === undefined) return { labels: [] };
  if (task === "regression") {
    const numbers = (name: "expected" | "predicted") =>
      given[name]?.map((value, row) => {
        if (typeof value === "number" && Number.isFinite(value)) return value;
        return isBlank(value) ? null : refuse(row, `${name}: ${quote(value)} is not a number`);
      });
    const expected = numbers("expected");
    const predicted = numbers("predicted");
    return { task, labels: [], expected, predicted, probabilities: undefined, favourable: undefined };
  }

  const scores = task === "binary" && areScores(given);
  const labels = labelsOf(given, task, scores);
  const matchLabel = nameMatcher(labels);
  const asLabels = (name: string, values?: readonly Value[]) =>
    values?.map((value, row) =>
      isBlank(value) ? null : (matchLabel(value) ?? refuse(row, () => `${name}: ${notALabel(value, labels)}`)),
    );
  const asDistributions = (answers?: readonly unknown[]) =>
    answers?.map((answer, row) => {
      const read = isBlank(answer) ? null : distributionOf(answer, labels, tolerance);
      return typeof read === "string" ? refuse(row, read) : read;
    });
  const scored = scores ? asDistributions(given.predicted) : undefined;
  const distributions = asDistributions(given.probabilities) ?? scored;
  const likeliest = (scored ?? distributions)?.map((read) => read && itemAt(labels, selectLabel(read)));
  const favourable = [given.favourable ?? (task === "binary" ? labels.slice(0, 1) : [])].flat().map((value) => {
    const label = matchLabel(value);
    if (label === undefined) throw usage(`favourable: ${notALabel(value, labels)}`);
    return label;
  });
  return {
    task,
    labels,
    expected: asLabels("expected", given.expected),
    predicted: scores ? likeliest : (asLabels("predicted", given.predicted) ?? likeliest),
    probabilities: distributions?.map((read) => read && byLabel(read, labels)),
    favourable: favourable.length > 0 ? favourable : undefined,
  };
}

function taskOf({ task, labels, expected, predicted, probabilities }: GateInput): Task | undefined {
  if (task !== undefined) {
    if (Object.hasOwn(TASK_OF, task)) return TASK_OF[task];
    throw usage(`task must be binary, multiclass or regression, got ${quote(task)}`);
  }
  const classes = labels?.length || Object.keys(probabilities?.find((row) => row !== null) ?? {}).length;
  if (classes > 0) return classes === 2 ? "binary" : "multiclass";
  if (probabilities) return "binary";
  const target = expected ?? predicted;
  return target && inferTask(target, (expected && predicted) ?? []);
}

/** Whether `predicted` holds P(positive). Compared with labels, such numbers would make every group look alike. */
export function areScores({ labels, expected = [], predicted = [] }: GateInput): boolean {
  const answers = predicted.filter((value) => !isBlank(value));
  if (answers.length === 0 || answers.some((value) => typeof value !== "number")) return false;
  const known = labels?.map(String) ?? labelsIn(expected);
  const find = nameFinder(conventionalPair(known) ?? known);
  const strangers = answers.filter((value) => find(value) === undefined);
  return strangers.some(isFraction) || (strangers.length > 0 && answers.every((value) => value === 0 || value === 1));
}

function labelsOf(given: GateInput, task: Task, scores: boolean): string[] {
  const { expected = [], predicted = [], probabilities = [] } = given;
  const first = probabilities.find((row) => row !== null);
  if (given.labels) {
    const labels = given.labels.map(String);
    if (new Set(labels).size < labels.length) throw usage(`labels must differ, got ${listOf(labels)}`);
    if (task === "binary" && labels.length !== 2) throw usage(`a binary task has two labels, got ${listOf(labels)}`);
    return labels;
  }
  if (Array.isArray(first)) throw usage("give labels, to say which label each probability in a list belongs to");
  if (task === "multiclass" && predicted.some(isFraction)) throw usage("in a multiclass task, predicted holds labels");
  const found = isObject(first) ? Object.keys(first).sort() : labelsIn(expected, scores ? [] : predicted);
  if (task === "multiclass") return found;
  const pair = conventionalPair(found);
  if (pair) return pair;
  if (found.length !== 2 || scores || typeof first === "number") {
    throw usage(`give the two labels, the positive one first; the rows have ${listOf(found)}`);
  }
  return found[1] === String(given.favourable) ? found.reverse() : found;
}

function distributionOf(answer: unknown, labels: readonly string[], tolerance?: number): number[] | string {
  const allowed = tolerance ?? roundingTolerance(labels.length);
  if (typeof answer === "number" && labels.length === 2) {
    // Rounding may leave it just over 1, which is allowed as far as it is in a sum.
    const pair = { positive: answer, negative: Math.max(0, 1 - answer) };
    const read = readDistribution(pair, Object.keys(pair), allowed);
    return typeof read === "string" ? `${answer} is not a probability from 0 to 1` : read;
  }
  if (Array.isArray(answer) && answer.length !== labels.length) {
    return `${answer.length} probabilities for ${labels.length} labels`;
  }
  const map = Array.isArray(answer) ? Object.fromEntries(labels.map((label, index) => [label, answer[index]])) : answer;
  return readDistribution(map, labels, allowed);
}
