import { itemAt, valueFor } from "@decguard/contracts/internal";
import { holds, randomStream } from "@decguard/metrics/internal";
import { counted, figure, whole } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import { byText } from "../../context/labels.js";
import { type Feature, folded } from "../../features/features.js";
import { codesOf, levelsBy } from "../../features/levels.js";
import {
  combinationsOf,
  foldsOf,
  gridCodes,
  MOST_COMBINATIONS,
  outOfFoldPower,
  promiseOf,
  type Sampled,
} from "../../features/pair-power.js";
import { Target } from "../../features/target.js";
import { rowsHaving } from "../../statistics/answers.js";
import { levelOfEach } from "../../statistics/gap.js";
import { confidenceLevelOf, type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { verdictOf } from "../verdicts.js";
import { hasTellingValues, leakRule, type Reading, surveyOf, tooFewTargets } from "./leak-survey.js";

const MOST_FEATURES = 30;
const MOST_ROWS = 10_000;
/** Every pair is tried on this many rows, and only the most promising are measured on all. */
const SCREENED_ROWS = 500;
const MOST_MEASURED = 10;

type Pair = readonly [Reading, Reading];

export const combinedLeakage: StandardCheck<"combined_leakage"> = {
  category: "validation",
  blocking: false,
  run(context, settings, shared) {
    const tooFew = tooFewTargets(context);
    if (tooFew) return tooFew;
    const survey = surveyOf(context);
    const { limit, against, rule } = leakRule(survey, settings);
    const innocent = survey.readings.filter(({ power }) => !holds(power, ">=", limit));
    const readings = innocent.slice(0, MOST_FEATURES).sort((a, b) => byText(a.feature.name, b.feature.name));
    if (readings.length < 2) return skipped("Fewer than two features vary without giving the target away alone.");

    const columns = new Map(readings.map((reading) => [reading, columnOf(reading.feature, survey.target)]));
    const rows = inSampleOrder(context, [...columns.values()]).slice(0, MOST_ROWS);
    const pairs = readings.flatMap((first, index) => readings.slice(index + 1).map((second): Pair => [first, second]));
    const screened = sampleOf(context, columns, rows.slice(0, SCREENED_ROWS));
    const { target, folds, combine } = sampleOf(context, columns, rows);
    const level = confidenceLevelOf(shared);
    const levelOfAll = levelOfEach(level, pairs.length * MOST_COMBINATIONS);
    const measured = pairs
      .map((pair) => ({ pair, promise: best(screened.combine(pair), (way) => promiseOf(way, screened.target)).power }))
      .sort((a, b) => b.promise - a.promise)
      .slice(0, MOST_MEASURED)
      .map(({ pair }) => ({ pair, ...best(combine(pair), (way) => outOfFoldPower(way, target, folds)) }))
      .sort((a, b) => b.power - a.power);

    const aloneOf = (pair: Pair) => Math.max(...pair.map(({ power }) => power));
    const namesOf = (pair: Pair) => pair.map(({ feature }) => feature.name);
    const leftOut = innocent.length > readings.length;
    const features = leftOut ? `the strongest ${readings.length} of ${innocent.length}` : readings.length;
    const ofRows = rows.length < survey.target.n ? ` of ${whole(survey.target.n)}` : "";
    const scope = `${features} features, on ${counted(rows.length, "row")}${ofRows}`;
    const about = ({ pair, power, how }: (typeof measured)[number]) => ({
      rows: survey.target.n,
      faults: namesOf(pair),
      metadata: {
        value: power,
        limit,
        features: namesOf(pair),
        combination: how,
        power_alone: aloneOf(pair),
        least_power: target.leastPower(power, level),
        model_power: survey.modelPower,
        examined: { features: readings.length, rows: rows.length },
      },
    });
    // The best of so many tries beats a single feature by chance, and a strong feature makes any pair with it strong.
    const leaks = measured.filter(
      ({ pair, power }) => holds(power, ">=", limit) && target.leastPower(power, levelOfAll) > aloneOf(pair),
    );
    if (leaks.length === 0) {
      const strongest = itemAt(measured, 0);
      const found = `${namesOf(strongest.pair).join(" and ")} (power ${figure(strongest.power)} out of fold)${against}`;
      const why = holds(strongest.power, ">=", limit)
        ? `that is not surely more than the ${figure(aloneOf(strongest.pair))} of one of them alone`
        : rule;
      return { verdict: "ok", detail: `The strongest pair of ${scope}, is ${found}; ${why}.`, ...about(strongest) };
    }
    return leaks.map((leak): Outcome => {
      const { pair, power, how } = leak;
      const least = target.leastPower(power, level);
      const isSure = holds(least, ">=", settings.min_power);
      const powers = `power ${figure(power)} out of fold and at most ${figure(aloneOf(pair))} alone${against}`;
      const conclusion = isSure ? "so it may have leaked into them" : `but the power may be as low as ${figure(least)}`;
      const found = `The target can be read from ${namesOf(pair).join(" and ")} together, by ${how} (${powers})`;
      return { verdict: verdictOf(true, isSure), detail: `${found}, ${conclusion} (${scope}).`, ...about(leak) };
    });
  },
};

function best<Way extends { how: string }>(ways: Way[], powerOf: (way: Way) => number) {
  const measured = ways.map((way) => ({ how: way.how, power: powerOf(way) }));
  return measured.reduce((strongest, next) => (next.power > strongest.power ? next : strongest));
}

/** A feature's amount or category in every row. Of free text and ids, only whether a row has one is left. */
type Column = { amounts: number[] } | { categories: string[] };

function columnOf(feature: Feature, target: Target): Column {
  const { rows, values, amounts } = feature;
  if (!hasTellingValues(feature, target))
    return { categories: values.map((value) => (value === null ? "" : "filled")) };
  if (!amounts) return { categories: folded(values) };
  const all = values.map(() => Number.NaN);
  for (const [index, row] of rows.entries()) all[row] = itemAt(amounts, index);
  return { amounts: all };
}

/**
 * The rows that have a target, shuffled in a way that their order in the file has no say in. Labels take turns, so that
 * a sample from the start has all that it can of a rare one.
 */
function inSampleOrder({ task, expected = [] }: CheckContext, columns: Column[]): number[] {
  const lists = [expected, ...columns.map((column) => ("amounts" in column ? column.amounts : column.categories))];
  function byContent(first: number, second: number): number {
    for (const list of lists) {
      const a = list[first];
      const b = list[second];
      const order = typeof a === "number" && typeof b === "number" ? byAmount(a, b) : byText(`${a}`, `${b}`);
      if (order !== 0) return order;
    }
    return 0;
  }
  const rows = randomStream("combined_leakage").shuffle(rowsHaving(expected).sort(byContent));
  if (task === "regression") return rows;
  const labels = rows.map((row) => expected[row]);
  return levelsBy(labels, rows)
    .flatMap((level) => level.slice(0, MOST_ROWS).map((row, turn) => ({ row, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ row }) => row);
}

/** With NaN last. */
const byAmount = (a: number, b: number) => Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || a - b || 0;

function sampleOf({ task, labels, expected = [] }: CheckContext, columns: Map<Reading, Column>, rows: number[]) {
  const taken = <Value>(list: readonly Value[]) => rows.map((row) => itemAt(list, row));
  const target = new Target({ task, labels, expected: taken(expected) });
  const folds = foldsOf(target);
  const sampled = new Map<Reading, Sampled>();
  for (const [reading, column] of columns) {
    if ("amounts" in column) {
      const amounts = taken(column.amounts);
      sampled.set(reading, { amounts, codes: gridCodes(amounts) });
    } else sampled.set(reading, { amounts: undefined, codes: codesOf(taken(column.categories)) });
  }
  const combine = ([first, second]: Pair) =>
    combinationsOf(valueFor(sampled, first), valueFor(sampled, second), target, folds);
  return { target, folds, combine };
}
