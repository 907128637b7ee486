import type { CheckContext } from "../../context/context.js";
import { byText } from "../../context/labels.js";
import { having, rowsHaving } from "../../statistics/answers.js";
import type { Estimate } from "../../statistics/gap.js";
import type { Group } from "../../statistics/groups.js";
import { ScoredTable } from "../../statistics/scorecards.js";
import { hasWeight, weightedRate } from "../../statistics/weights.js";
import { CLASSES, type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { chanceOf, named } from "../wording.js";
import { compareGroups } from "./compare-groups.js";
import { fourFifths } from "./four-fifths.js";

const KIND = { category: "fairness", blocking: false, supportedTasks: CLASSES } as const;

/** The favourable labels taken together or, where none are named, each label in turn. */
export function outcomesOf({ favourable, labels, expected, predicted }: CheckContext) {
  return (favourable ? [favourable] : labels.map((label) => [label])).map((set) => {
    const members = new Set<unknown>(set);
    return {
      set,
      name: set.map(named).join(" or "),
      isGiven: (row: number) => members.has(predicted?.[row]),
      isDeserved: (row: number) => members.has(expected?.[row]),
    };
  });
}

/** When every row gets the same answer, all groups' rates are equal whatever the model's scores think of them. */
function inDoubtIfAllAlike(context: CheckContext, found: Outcome | Outcome[]): Outcome[] {
  const { predicted, favourable } = context;
  const rows = rowsHaving(predicted).filter((row) => hasWeight(context, row));
  const given = [...new Set(rows.map((row) => `${predicted?.[row]}`))].sort(byText);
  const sides = new Set(given.map((label) => (favourable ? favourable.includes(label) : label)));
  if (sides.size !== 1) return [found].flat();
  const why = `Only ${given.map(named).join(" or ")} is ever predicted, so no gap can show`;
  return [found].flat().map((outcome) => {
    if (outcome.verdict === "skipped") return outcome;
    const detail = `${why} by ${outcome.metadata?.attribute}; check that the threshold is the one that decisions use (set threshold).`;
    return { ...outcome, verdict: "uncertain", detail, metadata: { ...outcome.metadata, only_predicted: given } };
  });
}

export const disparateImpact: StandardCheck<"disparate_impact"> = {
  ...KIND,
  run(context, { max_gap, min_ratio }, shared) {
    if (!context.predicted) return skipped("There are no predictions.");
    const found = compareGroups(context, {
      ...shared,
      limit: max_gap,
      usable: having(context.predicted),
      compare: (groups) =>
        outcomesOf(context).map(({ set, name, isGiven }) => {
          const estimates = groups.map(({ rows }) => weightedRate(context, rows, isGiven));
          return {
            measures: [{ key: "rate", phrase: `the rate of ${name} predictions`, estimates }],
            annotate(gap, judging) {
              const rates = estimates.filter((estimate) => estimate !== null);
              const { metadata, ...said } = fourFifths(gap, rates, min_ratio, judging);
              return { ...said, metadata: { favourable: set, ...metadata } };
            },
          };
        }),
    });
    return inDoubtIfAllAlike(context, found);
  },
};

export const equalisedOdds: StandardCheck<"equalised_odds"> = {
  ...KIND,
  run(context, { max_gap }, shared) {
    const { expected, predicted } = context;
    if (rowsHaving(expected, predicted).length === 0) return skipped("No row has both a label and a prediction.");
    const found = compareGroups(context, {
      ...shared,
      limit: max_gap,
      usable: having(expected, predicted),
      compare: (groups) =>
        outcomesOf(context).map(({ set, name, isGiven, isDeserved }) => {
          const givenAmong = (deserving: boolean) =>
            groups.map(({ rows }) =>
              weightedRate(
                context,
                rows.filter((row) => isDeserved(row) === deserving),
                isGiven,
              ),
            );
          const tpr = givenAmong(true);
          const fpr = givenAmong(false);
          return {
            measures: [
              { key: "tpr", phrase: `the true positive rate for ${name}`, estimates: tpr },
              { key: "fpr", phrase: `the false positive rate for ${name}`, estimates: fpr },
            ],
            annotate: () => ({ metadata: { favourable: set } }),
          };
        }),
    });
    return inDoubtIfAllAlike(context, found);
  },
};

export const subgroupCalibration: StandardCheck<"subgroup_calibration"> = {
  ...KIND,
  run(context, { max_gap }, shared) {
    const table = new ScoredTable(context, shared.run);
    const usable = (row: number) => table.canCalibrate(row);
    if (!rowsHaving(context.expected).some(usable)) return skipped("No row has both a label and probabilities.");
    const eceOf = ({ rows }: Group): Estimate | null => {
      const tally = table.calibration(rows);
      return tally.ece === null ? null : { value: tally.ece, interval: (level) => tally.interval(level) };
    };
    const watched = table.watchedLabels;
    const phrase = `the calibration error${watched ? ` of ${chanceOf(watched)}` : ""}`;
    return compareGroups(context, {
      ...shared,
      limit: max_gap,
      usable,
      compare: (groups) => [
        {
          measures: [{ key: "ece", phrase, estimates: groups.map(eceOf) }],
          annotate: () => ({ metadata: watched && context.task === "multiclass" ? { favourable: watched } : {} }),
        },
      ],
    });
  },
};
