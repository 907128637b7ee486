// Whether two answers to one request came from the same model, which may be a little noisy.

import { byPosition, quote } from "@decguard/contracts/internal";
import { tvDistance } from "@decguard/metrics/internal";
import { hasDistribution, type ModelAnswer } from "../result.js";

/** Noise may move one answer this far, and the answers this far on average, in total variation distance. */
const LARGEST_MOVE = 0.15;
const LARGEST_MEAN_MOVE = 0.05;
/** Noise has no direction. If this many answers or more all move the same way, this much on average is a change. */
const ONE_WAY = { answers: 8, meanMove: 0.02 };

/** Two answers to one request. */
export interface Pair {
  before: ModelAnswer;
  after: ModelAnswer;
}

/** One pair can show only a change of name or a large move. */
export function showsChange(pair: Pair): boolean {
  return otherNames([pair.before], [pair.after]) !== undefined || distanceOf(pair) > LARGEST_MOVE;
}

/** How the models and versions that two sets of answers name differ, if they do. */
export function otherNames(before: readonly ModelAnswer[], after: readonly ModelAnswer[]): string | undefined {
  for (const field of ["model", "model_version"] as const) {
    const was = new Set(before.map((answer) => answer[field]));
    const is = new Set(after.map((answer) => answer[field]));
    if (was.size === is.size && [...was].every((name) => is.has(name))) continue;
    const shown = (names: Set<string | null>) =>
      [...names].map((name) => (name ? quote(name) : "not named")).join(" and ");
    return `its ${field === "model" ? "name" : "version"} was ${shown(was)} and is ${shown(is)}`;
  }
  return undefined;
}

/** How the answers have moved, if that is more than noise. There must be at least one pair. */
export function otherAnswers(pairs: readonly Pair[]): string | undefined {
  const moves = pairs.map(distanceOf);
  const largest = moves.reduce((most, move) => Math.max(most, move));
  const mean = moves.reduce((sum, move) => sum + move) / moves.length;
  const directions = new Set(pairs.map(directionOf));
  const isOneWay = pairs.length >= ONE_WAY.answers && directions.size === 1 && !directions.has(0);
  if (largest <= LARGEST_MOVE && mean <= (isOneWay ? ONE_WAY.meanMove : LARGEST_MEAN_MOVE)) return undefined;
  const moved = moves.filter((move) => move > 0).length;
  return `${moved} of ${pairs.length} answers that were asked again moved, by up to ${largest.toFixed(2)}`;
}

/** From 0 to 1. Without distributions, another label is as far as an answer can move. */
function distanceOf({ before, after }: Pair): number {
  if (hasDistribution(before) && hasDistribution(after)) {
    const labels = Object.keys(before.probabilities);
    return tvDistance(byPosition(before.probabilities, labels), byPosition(after.probabilities, labels));
  }
  return before.selected === after.selected ? Math.abs((before.confidence ?? 0) - (after.confidence ?? 0)) : 1;
}

/** Whether the model is now more sure of the label that it had selected (1), less sure (-1) or neither (0). */
function directionOf({ before, after }: Pair): number {
  const now = hasDistribution(after) ? after.probabilities[before.selected] : after.confidence;
  return Math.sign((now ?? 0) - (before.confidence ?? 0));
}
