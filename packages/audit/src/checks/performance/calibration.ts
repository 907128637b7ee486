import { holds, type Interval } from "@decguard/metrics/internal";
import { figure, percent, range } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import { rowsHaving } from "../../statistics/answers.js";
import { exactSum } from "../../statistics/exact.js";
import { ScoredTable } from "../../statistics/scorecards.js";
import { hasWeight, weightedMoments, weightedRate } from "../../statistics/weights.js";
import { CLASSES, confidenceLevelOf, type StandardCheck, skipped } from "../standard-check.js";
import { measureOf, SEVERITY, verdictOf } from "../verdicts.js";
import { chanceOf, inOwnUnit, named, noRow, onRows } from "../wording.js";

/** The limit on actual ÷ expected when none is set. It only warns. */
const USUAL_DEVIATION = 0.2;

export const calibration: StandardCheck<"calibration"> = {
  category: "performance",
  blocking: true,
  supportedTasks: CLASSES,
  run(context, { max_ece: limit, max_deviation }, shared) {
    const table = new ScoredTable(context, shared.run);
    const rows = rowsHaving(context.expected).filter((row) => table.canCalibrate(row) && hasWeight(context, row));
    const level = confidenceLevelOf(shared);
    const tally = table.calibration(rows);
    const { ece, eceFloor } = tally;
    const interval = tally.interval(level);
    if (ece === null || eceFloor === null || interval === null)
      return skipped(`${noRow(context)} has both a label and probabilities, or a confidence from 0 to 1.`);

    const value = Math.max(0, ece - eceFloor);
    const verdict = verdictOf(!holds(value, "<=", limit), !holds(interval[0], "<=", limit));
    const watched = table.watchedLabels;
    const gap = watched ? `${chanceOf(watched)} is off from how often that is true` : "Confidence is off from accuracy";
    const found = `${gap} by ${figure(ece)} (ECE), and chance gives ${figure(eceFloor)} ${onRows(context, rows.length)}`;
    const doubt = verdict === "uncertain" ? `, but not surely: the ECE may be as low as ${figure(interval[0])}` : "";
    const judged = `the excess of ${figure(value)} is ${verdict === "ok" ? "within" : "past"} the limit of ${limit}${doubt}`;
    const count = watched && countOf(context, rows, watched, { limit: max_deviation ?? USUAL_DEVIATION, level });
    const curve = {
      reliability: tally.reliability(),
      ...(watched && { reliability_of: watched }),
      confidence_level: level,
    };
    const metadata = { value, limit, n: rows.length, ece, ece_floor: eceFloor, interval, ...count?.metadata, ...curve };
    const countDecides = count !== undefined && SEVERITY[count.verdict] > SEVERITY[verdict];
    const measures = [measureOf("ece", [{ value, verdict }], { main: true })];
    if (count) {
      const deviation = measureOf("deviation", [count]);
      // A measure that nobody set a limit on needs no bound unless it decides the finding.
      measures.push(countDecides || max_deviation !== undefined ? deviation : { ...deviation, needs_bound: false });
    }
    const detail = count && count.verdict !== "ok" ? `${count.text}; ${found}, and ${judged}.` : `${found}; ${judged}.`;
    const outcome = { verdict, detail, rows: rows.length, measures, metadata };
    if (!countDecides) return outcome;
    return {
      ...outcome,
      verdict: count.verdict,
      warnsOnly: max_deviation === undefined,
      metadata: { ...metadata, measure: "deviation", value: count.value, limit: count.limit },
    };
  },
};

/**
 * How often the watched labels came true against how often they were expected to, or the same for all other labels if
 * those are the rarer. ECE cannot see this where they are rare: four times a rate of 2% is an error of only 0.06.
 */
function countOf(
  context: CheckContext,
  labelled: readonly number[],
  watched: readonly string[],
  { limit, level }: { limit: number; level: number },
) {
  const { labels, expected, probabilities, weights } = context;
  const rows = labelled.filter((row) => probabilities?.[row]);
  const meanChanceOf = (some: readonly string[]) =>
    weightedMoments(context, rows, (row) => some.reduce((sum, label) => sum + Number(probabilities?.[row]?.[label]), 0))
      .mean ?? 0;
  const rare = meanChanceOf(watched) <= 0.5 ? watched : labels.filter((label) => !watched.includes(label));
  const chance = meanChanceOf(rare);
  const rate = weightedRate(context, rows, (row) => rare.includes(`${expected?.[row]}`));
  const bounds = rate?.interval(level);
  if (!rate || !bounds || rate.value + chance === 0) return undefined;

  const ratio = rate.value / chance;
  const deviation = Math.abs(ratio - 1);
  const interval: Interval = [bounds[0] / chance, bounds[1] / chance];
  // As with ECE, the deviation that chance gives on average is taken off first.
  const floor = chance === 0 ? 0 : Math.sqrt(((2 / Math.PI) * (1 - chance)) / (chance * rate.size));
  // Wilson's interval is too short where less than one event was expected, so a single event is never sure.
  const isSure =
    !holds(Math.max(interval[0] - 1, 1 - interval[1]), "<=", limit) && (ratio < 1 || rate.value * rate.size > 1.5);
  const verdict = verdictOf(!holds(deviation - floor, "<=", limit), isSure);
  const total = exactSum(rows, (row) => weights?.[row] ?? 1);
  const happened = `${rare.map(named).join(" or ")} came true ${inOwnUnit(rate.value * total)} times where ${inOwnUnit(chance * total)} were expected`;
  const within = `${percent(level)} interval ${range(interval)}`;
  return {
    verdict,
    value: deviation,
    limit,
    text: `${happened}, a ratio of ${figure(ratio)} (${within}) that is more than ${limit} from 1${isSure ? "" : ", but not surely"}`,
    metadata: { actual_vs_expected: { labels: rare, actual: rate.value, expected: chance, ratio, interval } },
  };
}
