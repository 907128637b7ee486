import { CALIBRATION, ratio, wilsonInterval } from "@decguard/metrics/internal";
import type { CheckContext } from "../../context/context.js";
import { having, rowsHaving } from "../../statistics/answers.js";
import type { Estimate } from "../../statistics/gap.js";
import type { Group } from "../../statistics/groups.js";
import { scorecardOf } from "../../statistics/scorecards.js";
import { CLASSES, type StandardCheck, skipped } from "../standard-check.js";
import { fixed, named } from "../wording.js";
import { compareGroups } from "./compare-groups.js";

const KIND = { category: "fairness", blocking: false, supportedTasks: CLASSES } as const;

function rateOf(events: number, n: number): Estimate | null {
  return n === 0 ? null : { value: events / n, interval: (level) => wilsonInterval(events, n, level) };
}

/** The favourable labels taken together or, where none are named, each label in turn, with each group's counts. */
function countsByOutcome({ favourable, labels, expected, predicted }: CheckContext, groups: Group[]) {
  const outcomes = favourable ? [favourable] : labels.map((label) => [label]);
  const outcomeOf = new Map<unknown, number>(outcomes.flatMap((set, index) => set.map((label) => [label, index])));
  const counts = outcomes.map(() => groups.map(({ rows }) => ({ n: rows.length, given: 0, deserved: 0, both: 0 })));
  for (const [index, { rows }] of groups.entries()) {
    for (const row of rows) {
      const given = counts[outcomeOf.get(predicted?.[row]) ?? -1]?.[index];
      const deserved = counts[outcomeOf.get(expected?.[row]) ?? -1]?.[index];
      if (given) given.given++;
      if (deserved) deserved.deserved++;
      if (given && given === deserved) given.both++;
    }
  }
  return outcomes.map((set, index) => ({ set, name: set.map(named).join(" or "), counts: counts[index] ?? [] }));
}

export const disparateImpact: StandardCheck<"disparate_impact"> = {
  ...KIND,
  run(context, { max_gap }, grouping) {
    if (!context.predicted) return skipped("There are no predictions.");
    return compareGroups(context, {
      ...grouping,
      limit: max_gap,
      usable: having(context.predicted),
      compare: (groups) =>
        countsByOutcome(context, groups).map(({ set, name, counts }) => ({
          measures: [
            {
              key: "rate",
              phrase: `the rate of ${name} predictions`,
              estimates: counts.map(({ given, n }) => rateOf(given, n)),
            },
          ],
          annotate({ lowest, highest }) {
            const fourFifths = ratio(lowest.value, highest.value);
            const remark = fourFifths === null ? "" : `, with a four-fifths ratio of ${fixed(fourFifths)}`;
            return { metadata: { favourable: set, ratio: fourFifths }, remark };
          },
        })),
    });
  },
};

export const equalisedOdds: StandardCheck<"equalised_odds"> = {
  ...KIND,
  run(context, { max_gap }, grouping) {
    const { expected, predicted } = context;
    if (rowsHaving(expected, predicted).length === 0) return skipped("No row has both a label and a prediction.");
    return compareGroups(context, {
      ...grouping,
      limit: max_gap,
      usable: having(expected, predicted),
      compare: (groups) =>
        countsByOutcome(context, groups).map(({ set, name, counts }) => {
          const tpr = counts.map(({ both, deserved }) => rateOf(both, deserved));
          const fpr = counts.map(({ n, given, deserved, both }) => rateOf(given - both, n - deserved));
          return {
            measures: [
              { key: "tpr", phrase: `the true positive rate for ${name}`, estimates: tpr },
              { key: "fpr", phrase: `the false positive rate for ${name}`, estimates: fpr },
            ],
            annotate: () => ({ metadata: { favourable: set } }),
          };
        }),
    });
  },
};

export const subgroupCalibration: StandardCheck<"subgroup_calibration"> = {
  ...KIND,
  run(context, { max_gap }, grouping) {
    const { expected, probabilities } = context;
    if (rowsHaving(expected, probabilities).length === 0) return skipped("No row has both a label and probabilities.");
    const eceOf = ({ rows }: Group): Estimate | null => {
      const tally = scorecardOf(context, rows, [CALIBRATION], "likeliest").tally(CALIBRATION);
      return tally.ece === null ? null : { value: tally.ece, interval: (level) => tally.interval(level) };
    };
    return compareGroups(context, {
      ...grouping,
      limit: max_gap,
      usable: having(expected, probabilities),
      compare: (groups) => [
        { measures: [{ key: "ece", phrase: "the calibration error", estimates: groups.map(eceOf) }] },
      ],
    });
  },
};
