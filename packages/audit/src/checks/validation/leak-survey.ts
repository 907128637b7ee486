import { figure, percent } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import { type Feature, featuresOf } from "../../features/features.js";
import { levelsBy, levelsOf, mayBeCode } from "../../features/levels.js";
import { FEWEST_OF_A_LABEL, FEWEST_ROWS, Target } from "../../features/target.js";
import type { SettingsOf } from "../../standard-settings.js";
import { rowsHaving } from "../../statistics/answers.js";
import { type Outcome, skipped } from "../standard-check.js";

/** How well one feature predicts the target, read in the way that gives the most away. */
export interface Reading {
  feature: Feature;
  by: "value" | "presence";
  power: number;
  /** How many levels the feature was split into. A ranking counts as two. */
  levels: number;
}

/** What both leakage checks start from. */
interface Survey {
  target: Target;
  /** The strongest first. */
  readings: Reading[];
  modelPower: number | null;
}

const surveys = new WeakMap<CheckContext, Survey>();

export function surveyOf(context: CheckContext): Survey {
  const known = surveys.get(context);
  if (known) return known;
  const target = new Target(context);
  const readings = featuresOf(context.inputs, context.categorical)
    .flatMap((feature) => readingOf(feature, target) ?? [])
    .sort((a, b) => b.power - a.power);
  const survey = { target, readings, modelPower: modelPowerOf(context) };
  surveys.set(context, survey);
  return survey;
}

/** Why there is nothing to survey, if there is not. */
export function tooFewTargets(context: CheckContext): Outcome | undefined {
  if (new Target(context).isEnough()) return undefined;
  const labels = context.task === "regression" ? "" : `, and two labels with ${FEWEST_OF_A_LABEL} rows each`;
  return skipped(`Telling a leak from chance needs ${FEWEST_ROWS} rows with a target${labels}.`);
}

/** The power from which a leak starts, and the clauses that say so. */
export function leakRule({ modelPower }: Survey, { min_power, min_share_of_model }: SettingsOf<"target_leakage">) {
  const share = modelPower === null ? "" : ` and ${percent(min_share_of_model)} of the model's`;
  return {
    limit: Math.max(min_power, min_share_of_model * (modelPower ?? 0)),
    against: modelPower === null ? "" : `, against the model's ${figure(modelPower)}`,
    rule: `a leak starts at ${min_power}${share}`,
  };
}

/** Whether a feature's values say anything. Those of free text and of ids do not, but a date is never just an id. */
export function hasTellingValues({ kind, isId, amounts }: Feature, target: Target): boolean {
  if (amounts && isRowCounter(amounts, target)) return false;
  if (kind !== "number" && amounts) return true;
  return kind !== "text" && !isId;
}

function readingOf(feature: Feature, target: Target): Reading | undefined {
  const { kind, rows, amounts } = feature;
  const readings: Reading[] = [];
  function add(by: Reading["by"], power: number | null, levels = 2): void {
    if (power !== null) readings.push({ feature, by, power, levels });
  }
  // Whether a field is filled in at all can give the target away, as the date on which a loan was written off does.
  if (rows.length < target.values.length) add("presence", target.powerOfLevels([rows]));
  if (hasTellingValues(feature, target)) {
    if (amounts) add("value", target.powerOfAmounts(amounts, rows));
    if (kind === "category" || (amounts && mayBeCode(amounts))) {
      const levels = levelsOf(feature);
      add("value", target.powerOfLevels(levels), levels.length);
    }
  }
  return readings.sort((a, b) => b.power - a.power)[0];
}

/** A count of the rows is an id whatever its name, and fits the target only because the file was sorted by it. */
function isRowCounter(amounts: readonly number[], { values }: Target): boolean {
  return amounts.length === values.length && isEvenlySpaced(amounts) && !isEvenlySpaced(values);
}

function isEvenlySpaced(values: readonly unknown[]): boolean {
  if (!values.every((value) => typeof value === "number")) return false;
  const sorted = Float64Array.from(values).sort();
  const [first = 0, second = 0] = sorted;
  const step = second - first;
  return step > 0 && sorted.every((value, index) => Math.abs((value - first) / step - index) < 1e-3);
}

function modelPowerOf({ task, labels, expected, predicted = [], probabilities }: CheckContext): number | null {
  const rows = rowsHaving(expected, predicted);
  const target = new Target({ task, labels, expected: rows.map((row) => expected?.[row] ?? null) });
  const answers = rows.map((row) => predicted[row]);
  if (task === "regression") return target.powerOfAmounts(answers.map(Number));
  if (task === "multiclass") return target.powerOfLevels(levelsBy(answers));
  const [positive = ""] = labels;
  return target.powerOfAmounts(
    rows.map((row) => probabilities?.[row]?.[positive] ?? Number(predicted[row] === positive)),
  );
}
