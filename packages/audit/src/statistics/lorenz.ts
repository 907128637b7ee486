import { itemAt } from "@decguard/contracts/internal";
import type { Predicted } from "./answers.js";
import { exactSum } from "./exact.js";

/** The rows that share one prediction. They make one straight piece of the curve, so their order has no say. */
interface Piece {
  /** Their positions. */
  rows: number[];
  weight: number;
  /** Their weighted target. */
  amount: number;
  weightBelow: number;
  amountBelow: number;
}

/** Sorting is most of the work, so the Gini, its influences and its points share one curve. */
const curves = new WeakMap<readonly Predicted[], ReturnType<typeof drawCurve>>();

function curveOf(rows: readonly Predicted[]) {
  const curve = curves.get(rows) ?? drawCurve(rows);
  curves.set(rows, curve);
  return curve;
}

/** The Lorenz curve gives the share of the target that falls on each share of the weight, from the lowest prediction up. */
function drawCurve(rows: readonly Predicted[]) {
  const ascending = rows
    .map(({ predicted, actual, weight }, position) => ({ predicted, actual, weight, position }))
    .sort((a, b) => a.predicted - b.predicted || a.actual - b.actual || a.weight - b.weight);
  const pieces: Piece[] = [];
  let piece: Piece = { rows: [], weight: 0, amount: 0, weightBelow: 0, amountBelow: 0 };
  for (const [index, { predicted, actual, weight, position }] of ascending.entries()) {
    piece.rows.push(position);
    piece.weight += weight;
    piece.amount += weight * actual;
    if (ascending[index + 1]?.predicted === predicted) continue;
    pieces.push(piece);
    const weightBelow = piece.weightBelow + piece.weight;
    const amountBelow = piece.amountBelow + piece.amount;
    piece = { rows: [], weight: 0, amount: 0, weightBelow, amountBelow };
  }
  const { weightBelow: weight, amountBelow: amount } = piece;
  const area = exactSum(pieces, (one) => one.weight * (one.amountBelow + one.amount / 2)) / (weight * amount);
  return { pieces, weight, amount, area };
}

/** One less twice the area under the Lorenz curve. Null unless no target is below 0, and some are above. */
export function lorenzGini(rows: readonly Predicted[]): number | null {
  if (rows.some(({ actual }) => actual < 0) || !rows.some(({ actual, weight }) => actual * weight > 0)) return null;
  return 1 - 2 * curveOf(rows).area;
}

/** For each row, its weight times the slope of the Gini in that weight. */
export function giniInfluences(rows: readonly Predicted[]): number[] {
  const curve = curveOf(rows);
  const influences = rows.map(() => 0);
  for (const piece of curve.pieces) {
    const amountBelow = (piece.amountBelow + piece.amount / 2) / curve.amount;
    const weightAbove = 1 - (piece.weightBelow + piece.weight / 2) / curve.weight;
    for (const position of piece.rows) {
      const { actual, weight } = itemAt(rows, position);
      const throughWeight = (amountBelow - curve.area) / curve.weight;
      const throughAmount = (actual * (weightAbove - curve.area)) / curve.amount;
      influences[position] = -2 * weight * (throughWeight + throughAmount);
    }
  }
  return influences;
}

/** The curve at `steps` even steps of the weight, and at 0. */
export function lorenzPoints(rows: readonly Predicted[], steps: number): [weight: number, target: number][] {
  const { pieces, weight, amount } = curveOf(rows);
  let at = 0;
  return Array.from({ length: steps + 1 }, (_, step) => {
    const reached = (step / steps) * weight;
    while ((pieces[at + 1]?.weightBelow ?? Infinity) <= reached) at++;
    const piece = itemAt(pieces, at);
    const below = piece.amountBelow + (piece.amount * (reached - piece.weightBelow)) / piece.weight;
    return [step / steps, Number((below / amount).toFixed(6))];
  });
}
