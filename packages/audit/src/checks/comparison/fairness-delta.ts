import { itemAt } from "@decguard/contracts/internal";
import { figure } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import { having, residualAt } from "../../statistics/answers.js";
import { levelOfEach } from "../../statistics/gap.js";
import { gapGrowth, type PairedValues } from "../../statistics/gap-growth.js";
import { weightedMoments } from "../../statistics/weights.js";
import { outcomesOf } from "../fairness/class-gaps.js";
import { confidenceLevelOf, type StandardCheck } from "../standard-check.js";
import { verdictBy, worstOf } from "../verdicts.js";
import { named, withInterval } from "../wording.js";
import { byAttribute } from "./by-attribute.js";
import { type Contest, inContest } from "./integrity.js";

/** What one of the fairness checks compares groups by, under both models. */
interface GapMeasure extends PairedValues {
  key: string;
  phrase: string;
  /** Whether a row counts towards it. */
  counts(row: number): boolean;
}

export const fairnessDelta: StandardCheck<"fairness_delta"> = {
  category: "comparison",
  blocking: false,
  run: (context, { max_growth: limit }, shared) =>
    inContest("fairness_delta", context, shared, (contest) => {
      const level = confidenceLevelOf(shared);
      const candidates = context.task === "regression" ? amountMeasures(contest) : rateMeasures(contest);
      const measures = candidates.filter(({ counts }) => contest.rows.some(counts));
      const levelOfMeasure = levelOfEach(level, measures.length);

      return byAttribute("fairness_delta", contest, shared, (groups) => {
        const blindSpots: string[] = [];
        const gaps = (groups.length < 2 ? [] : measures).flatMap((measure) => {
          const { key, phrase, counts } = measure;
          const measured = groups.flatMap(({ name, rows }) => {
            const own = rows.filter(counts);
            if (own.length === 0) blindSpots.push(`${named(name)} has no rows that give ${phrase}`);
            return own.length === 0 ? [] : [own];
          });
          if (measured.length < 2) return [];
          const { before, after, interval } = gapGrowth(context, measured, measure, levelOfMeasure);
          const figures = { measure: key, champion: before, challenger: after, value: after - before, interval };
          return { verdict: verdictBy(interval, limit), value: figures.value, phrase, figures };
        });
        const worst = worstOf(gaps);
        if (!worst) return { blindSpots };

        const { verdict, phrase, figures } = worst;
        const conclusion = {
          ok: `no gap has grown by more than ${limit}`,
          uncertain: `the data cannot rule out a growth of more than ${limit}`,
          risk: `that is past the limit of ${limit}`,
        }[verdict];
        const change = withInterval(figures.value, figures.interval, level);
        const clause = `the gap in ${phrase} went from ${figure(figures.champion)} to ${figure(figures.challenger)}, a change of ${change}; ${conclusion}`;
        const all = gaps.map((gap) => gap.figures);
        const metadata = { ...figures, limit, comparison: "<=", confidence_level: level, gaps: all };
        const faults = gaps.filter((gap) => gap.verdict !== "ok").map((gap) => gap.figures.measure);
        return { blindSpots, worst: { verdict, clause, faults, metadata } };
      });
    }),
};

/** Those of `disparate_impact` and `equalised_odds`. */
function rateMeasures({ champion, challenger }: Contest): GapMeasure[] {
  const isLabelled = having(challenger.expected);
  const earlier = outcomesOf(champion);
  return outcomesOf(challenger).flatMap(({ name, isGiven, isDeserved }, index) => {
    const wasGiven = itemAt(earlier, index).isGiven;
    const values = {
      before: (row: number) => Number(wasGiven(row)),
      after: (row: number) => Number(isGiven(row)),
      isRate: true,
    };
    const isUndeserved = (row: number) => isLabelled(row) && !isDeserved(row);
    const keyed = (key: string) => (earlier.length > 1 ? `${key}[${name}]` : key);
    return [
      { ...values, key: keyed("rate"), phrase: `the rate of ${name} predictions`, counts: () => true },
      { ...values, key: keyed("tpr"), phrase: `the true positive rate for ${name}`, counts: isDeserved },
      { ...values, key: keyed("fpr"), phrase: `the false positive rate for ${name}`, counts: isUndeserved },
    ];
  });
}

type Amount = (model: CheckContext, row: number) => number;

/** Those of `group_mean_gap`, `error_parity` and `calibration_parity`, each as a share of the same whole. */
function amountMeasures({ champion, challenger, rows }: Contest): GapMeasure[] {
  function measure(key: string, phrase: string, counts: GapMeasure["counts"], amount: Amount, of = amount): GapMeasure {
    function shareOfWhole(model: CheckContext) {
      const whole = Math.abs(weightedMoments(model, rows.filter(counts), (row) => of(model, row)).mean ?? 0);
      return (row: number) => (whole === 0 ? 0 : amount(model, row) / whole);
    }
    return { key, phrase, counts, before: shareOfWhole(champion), after: shareOfWhole(challenger), isRate: false };
  }
  const isLabelled = having(challenger.expected);
  const prediction: Amount = ({ predicted }, row) => Number(predicted?.[row]);
  const target: Amount = ({ expected }, row) => Number(expected?.[row]);
  const error: Amount = (model, row) => Math.abs(residualAt(model, row));
  return [
    measure("mean_prediction", "the mean prediction, over the overall mean,", () => true, prediction),
    measure("mae", "the mean absolute error, over the overall error,", isLabelled, error),
    measure("mean_residual", "the mean residual, over the mean target,", isLabelled, residualAt, target),
  ];
}
