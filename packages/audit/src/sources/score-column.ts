import { isReversed, itemAt, lineError, optionName, quote } from "@decguard/contracts/internal";
import { complementOf, selectLabel } from "@decguard/policy/internal";
import { lineOf } from "../context/origin.js";
import { roundingTolerance } from "../context/outcomes.js";
import { amounts, type Columns, faultIn } from "./columns.js";
import type { ClassOutcomes, TableSettings } from "./table-settings.js";

/** Up to this share of numbers outside 0 to 1 are faults among probabilities, and are refused row by row. */
const STRAY_SHARE = 0.01;

export function isProbability(value: unknown, { tolerance = roundingTolerance(2) }: TableSettings): boolean {
  return typeof value === "number" && value >= 0 && value <= 1 + tolerance;
}

/** Reads a binary prediction that is a number: P(positive) or, with a stated threshold, any score. */
export function readScores(
  file: Columns,
  labels: readonly string[],
  settings: TableSettings,
): Pick<ClassOutcomes, "predicted" | "probabilities" | "scores"> {
  const { prediction, threshold, statesThreshold } = settings;
  const scores = amounts(file, prediction, { probability: true });
  const predicted = scores.map(scoreCutter(labels, settings));
  const outside = scores.filter((score) => !isProbability(score, settings));
  const cutsProbability = threshold >= 0 && threshold <= 1;
  if (outside.length === 0 && !cutsProbability) {
    const why = `${quote(prediction)} holds probabilities, which a threshold of ${threshold} would all give one label`;
    throw faultIn(file, `${why}; ${optionName("threshold")} must be from 0 to 1`);
  }
  if (cutsProbability && outside.length <= STRAY_SHARE * scores.length) return { predicted, probabilities: scores };
  if (statesThreshold) return { predicted, scores };
  const row = scores.findIndex((score) => !isProbability(score, settings));
  const advice = `for a score of another kind, say with ${optionName("threshold")} where it is cut`;
  throw lineError(
    file.path,
    lineOf(file, row),
    `${prediction}: ${scores[row]} is not a probability from 0 to 1; ${advice}`,
  );
}

/** Returns the function from a score to a label. A decision's threshold is about that decision's positive label. */
function scoreCutter(
  labels: readonly string[],
  { threshold, cutBy }: TableSettings,
): (score: number | null) => string | null {
  const reversed = cutBy !== undefined && isReversed(cutBy, labels[0]);
  const order = reversed ? labels.toReversed() : labels;
  return (score) => {
    if (score === null) return null;
    const p = reversed ? complementOf(score) : score;
    return itemAt(order, selectLabel([p, 1 - p], cutBy?.threshold ?? threshold));
  };
}
