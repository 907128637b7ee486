import { holds } from "@decguard/metrics/internal";
import type { CheckContext } from "../../context/context.js";
import { having, rowsHaving } from "../../statistics/answers.js";
import { aucOf, correlation, cramersV, etaSquared } from "../../statistics/association.js";
import { type Feature, featuresOf, folded } from "../../statistics/features.js";
import { type StandardCheck, skipped } from "../standard-check.js";
import { counted, fixed, joined, percent, unexamined } from "../wording.js";

/** Below these, some feature fits the target by chance. */
const FEWEST_ROWS = 10;
const FEWEST_OF_A_LABEL = 5;

type Values = readonly (string | number | null)[];

export const targetLeakage: StandardCheck<"target_leakage"> = {
  category: "validation",
  blocking: true,
  run(context, { min_power, min_share_of_model }) {
    const rows = rowsHaving(context.expected);
    if (!isEnough(context, rows)) {
      const labels = context.task === "regression" ? "" : `, and two labels with ${FEWEST_OF_A_LABEL} rows each`;
      return skipped(`Telling a leak from chance needs ${FEWEST_ROWS} rows with a target${labels}.`);
    }
    const features = featuresOf(context.inputs);
    const measured = features
      .filter((feature) => feature.kind !== "text" && !feature.isId && !isRowCounter(feature, context))
      .flatMap((feature) => {
        const power = featurePower(context, feature, rows);
        return power === null ? [] : { feature: feature.name, power };
      })
      .sort((a, b) => b.power - a.power);
    const [strongest] = measured;
    if (!strongest) return skipped("No feature is a number or a category that varies.");

    const model = modelPower(context, rows);
    const limit = Math.max(min_power, min_share_of_model * (model ?? 0));
    const leaks = measured.filter(({ power }) => holds(power, ">=", limit));
    const show = ({ feature, power }: typeof strongest) => `${feature} (power ${fixed(power)})`;
    const against = model === null ? "" : `, against the model's ${fixed(model)}`;
    const rule = `a leak starts at ${min_power}${model === null ? "" : ` and ${percent(min_share_of_model)} of the model's`}`;
    return {
      verdict: leaks.length > 0 ? "risk" : "ok",
      detail:
        leaks.length > 0
          ? `The target can be read from ${joined(leaks.map(show))} alone${against}, so it may have leaked into the inputs.`
          : `The strongest of ${counted(measured.length, "feature")} is ${show(strongest)}${against}; ${rule}${unexamined(features)}.`,
      rows: rows.length,
      metadata: { value: strongest.power, limit, feature: strongest.feature, model_power: model, leaks },
    };
  },
};

function isEnough({ task, expected }: CheckContext, rows: number[]): boolean {
  if (task === "regression" || rows.length < FEWEST_ROWS) return rows.length >= FEWEST_ROWS;
  const sizes = new Map<unknown, number>();
  for (const row of rows) sizes.set(expected?.[row], (sizes.get(expected?.[row]) ?? 0) + 1);
  return [...sizes.values()].filter((size) => size >= FEWEST_OF_A_LABEL).length >= 2;
}

/** A count of the rows is an id whatever its name, and fits the target only because the file was sorted by it. */
function isRowCounter({ values }: Feature, { expected = [] }: CheckContext): boolean {
  return isEvenlySpaced(values) && !isEvenlySpaced(expected);
}

function isEvenlySpaced(values: Values): boolean {
  if (!values.every((value) => typeof value === "number")) return false;
  const sorted = Float64Array.from(values).sort();
  const [first = 0, second = 0] = sorted;
  const step = second - first;
  return step > 0 && sorted.every((value, index) => Math.abs((value - first) / step - index) < 1e-3);
}

function featurePower(context: CheckContext, { kind, values }: Feature, rows: number[]): number | null {
  if (kind !== "number") return categoryPower(context, folded(values), rows);
  const filled = rows.filter(having(values));
  if (filled.length === rows.length) return numberPower(context, values, rows);
  // Whether a field is filled in at all can give the target away, as the amount recovered on a loan does.
  const byPresence = categoryPower(
    context,
    values.map((value) => String(value === null)),
    rows,
  );
  const byValue =
    filled.length * 2 >= rows.length && isEnough(context, filled) ? numberPower(context, values, filled) : null;
  return byValue === null ? byPresence : Math.max(byValue, byPresence ?? 0);
}

function modelPower(context: CheckContext, labelled: number[]): number | null {
  const { task, labels, predicted = [], probabilities } = context;
  const rows = labelled.filter(having(predicted));
  if (task === "regression") return numberPower(context, predicted, rows);
  if (task === "multiclass") return categoryPower(context, predicted, rows);
  const [positive = ""] = labels;
  const scores = predicted.map((label, row) => probabilities?.[row]?.[positive] ?? Number(label === positive));
  return numberPower(context, scores, rows);
}

const root = (square: number | null) => square && Math.sqrt(square);

function numberPower({ task, labels, expected = [] }: CheckContext, values: Values, rows: number[]): number | null {
  if (task === "regression") return correlation(values, expected, rows);
  if (task === "multiclass") return root(etaSquared(values, expected, rows, true));
  const auc = aucOf(
    rows,
    (row) => Number(values[row]),
    (row) => expected[row] === labels[0],
  );
  return auc === null ? null : Math.abs(2 * auc - 1);
}

function categoryPower({ task, expected = [] }: CheckContext, values: Values, rows: number[]): number | null {
  return task === "regression"
    ? root(etaSquared(expected, values, rows, true))
    : cramersV(values, expected, rows, true);
}
