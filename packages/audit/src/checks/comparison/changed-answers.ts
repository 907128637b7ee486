import { holds, type Interval } from "@decguard/metrics/internal";
import { percent } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import { weightedRate } from "../../statistics/weights.js";
import { CLASSES, confidenceLevelOf, type Shared, type StandardCheck } from "../standard-check.js";
import { verdictBy } from "../verdicts.js";
import { named, onRows, withInterval } from "../wording.js";
import { groupsIn } from "./by-attribute.js";
import { inContest, inLabelledContest } from "./integrity.js";

type Event = (row: number) => boolean;

function shareOf(context: CheckContext, rows: readonly number[], happened: Event) {
  const rate = weightedRate(context, rows, happened);
  if (!rate) throw new RangeError("no rows have no share");
  return rate;
}

/** The share of the rows in which something happened, held to its limit. */
function heldShare(context: CheckContext, rows: readonly number[], happened: Event, limit: number, shared: Shared) {
  const level = confidenceLevelOf(shared);
  const { value, interval: intervalAt } = shareOf(context, rows, happened);
  const interval: Interval = intervalAt(level) ?? [0, 1];
  const verdict = verdictBy(interval, limit);
  const conclusion = {
    ok: `that is within the limit of ${percent(limit)}`,
    uncertain: `the data cannot tell whether the limit of ${percent(limit)} holds`,
    risk: `that is past the limit of ${percent(limit)}`,
  }[verdict];
  return {
    verdict,
    stated: `${withInterval(value, interval, level, percent)} ${onRows(context, rows.length)}; ${conclusion}`,
    metadata: { value, limit, comparison: "<=", interval, confidence_level: level },
  };
}

export const decisionChurn: StandardCheck<"decision_churn"> = {
  category: "comparison",
  blocking: false,
  supportedTasks: CLASSES,
  run: (context, { max_share }, shared) =>
    inLabelledContest("decision_churn", context, shared, ({ champion, rows }) => {
      const wasRight: Event = (row) => champion.predicted?.[row] === context.expected?.[row];
      const isRight: Event = (row) => context.predicted?.[row] === context.expected?.[row];
      const lost = heldShare(context, rows, (row) => wasRight(row) && !isRight(row), max_share, shared);
      const gained = shareOf(context, rows, (row) => isRight(row) && !wasRight(row)).value;
      return {
        verdict: lost.verdict,
        detail: `While ${percent(gained)} of the answers turn from wrong to right, the share that turns from right to wrong is ${lost.stated}.`,
        rows: rows.length,
        metadata: { ...lost.metadata, newly_correct: gained },
      };
    }),
};

export const predictionDislocation: StandardCheck<"prediction_dislocation"> = {
  category: "comparison",
  blocking: false,
  supportedTasks: ["regression"],
  run: (context, { min_rise, max_share }, shared) =>
    inContest("prediction_dislocation", context, shared, (contest) => {
      const { champion, rows } = contest;
      // From 0, any move is an infinite share, and none is NaN, which holds no limit.
      function moveAt(row: number): number {
        const before = Number(champion.predicted?.[row]);
        return (Number(context.predicted?.[row]) - before) / Math.abs(before);
      }
      const rises: Event = (row) => holds(moveAt(row), ">=", min_rise);
      const falls: Event = (row) => holds(moveAt(row), "<=", -min_rise);
      const risen = heldShare(context, rows, rises, max_share, shared);
      const fallen = shareOf(context, rows, falls).value;
      const byGroup = groupsIn(contest, shared).flatMap(([attribute, groups]) =>
        groups
          .filter((group) => group.rows.length >= shared.minGroupSize)
          .map(({ name, rows: own }) => ({
            attribute,
            group: name,
            n: own.length,
            rises: shareOf(context, own, rises).value,
            falls: shareOf(context, own, falls).value,
          })),
      );
      const [most] = byGroup.filter((group) => group.rises > 0).sort((a, b) => b.rises - a.rises);
      const where = most ? `, and most rise for ${named(most.group)} of ${most.attribute}: ${percent(most.rises)}` : "";
      return {
        verdict: risen.verdict,
        detail: `The share of predictions that rise by ${percent(min_rise)} or more is ${risen.stated} (${percent(fallen)} fall as far${where}).`,
        rows: rows.length,
        metadata: { ...risen.metadata, falls: fallen, by_group: byGroup },
      };
    }),
};
