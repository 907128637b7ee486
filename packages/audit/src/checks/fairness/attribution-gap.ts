import { itemAt } from "@decguard/contracts/internal";
import { counted } from "@decguard/metrics/internal/figures";
import { having, rowsHaving } from "../../statistics/answers.js";
import { exactSum } from "../../statistics/exact.js";
import { weightedMoments } from "../../statistics/weights.js";
import { lacking, type Outcome, type StandardCheck } from "../standard-check.js";
import { inOwnUnit, named } from "../wording.js";
import { compareMeans } from "./regression-gaps.js";

/** What explainers call the value that the contributions are added to. */
const BASE_NAME = /^(?:base|bias|intercept|(?:base|expected)[ ._]?values?)$/i;

/** The base value is no feature's contribution. It is often the largest number, and would make every gap look small. */
function isBaseValue(feature: string, values: readonly (number | null)[]): boolean {
  return BASE_NAME.test(feature) || (Boolean(values[0]) && values.every((value) => value === values[0]));
}

export const attributionGap: StandardCheck<"attribution_gap"> = {
  category: "fairness",
  blocking: false,
  run(context, { max_gap }, shared) {
    const { attributions } = context;
    if (!attributions) return lacking("attribution_gap", "There are no contributions (set attributions).", shared);
    const features = Object.entries(attributions).filter(([feature, values]) => !isBaseValue(feature, values));
    const sizes = features.flatMap(
      ([, values]) => weightedMoments(context, rowsHaving(values), (row) => Math.abs(Number(values[row]))).mean ?? [],
    );
    const whole = exactSum(sizes, (size) => size) / sizes.length;
    if (!(whole > 0)) return { verdict: "not_run", detail: "No feature has a contribution that varies." };

    const relativeTo = { value: whole, phrase: "the mean absolute contribution", show: inOwnUnit };
    const byFeature = features.map(([feature, values]) => {
      const mean = {
        key: `contribution[${feature}]`,
        phrase: `the mean contribution of ${named(feature)}`,
        relativeTo,
        usable: having(values),
        valueAt: (row: number) => Number(values[row]),
      };
      const outcomes = [compareMeans(context, mean, max_gap, shared)].flat();
      return outcomes.map((outcome) => ({ ...outcome, metadata: { ...outcome.metadata, feature } }));
    });
    // Every feature has one outcome for each attribute, in the same order.
    return itemAt(byFeature, 0).flatMap((_, attribute) => reported(byFeature.map((own) => itemAt(own, attribute))));
  },
};

/** Of one attribute's outcomes, each that is not fine, or else the one with the widest gap. */
function reported(outcomes: Outcome[]): Outcome[] {
  const gapOf = ({ metadata }: Outcome) => Number(metadata?.value ?? -1);
  const widestFirst = outcomes.toSorted((a, b) => gapOf(b) - gapOf(a));
  const flagged = widestFirst.filter(({ verdict }) => verdict === "risk" || verdict === "uncertain");
  if (flagged.length > 0) return flagged;
  const widest = itemAt(widestFirst, 0);
  if (widest.verdict !== "ok") return [widest];
  return [{ ...widest, detail: `${widest.detail} It is the widest gap of ${counted(outcomes.length, "feature")}.` }];
}
