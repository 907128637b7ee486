import { bisect } from "./intervals/bisect.js";
import { sumOf } from "./lists.js";
import type { Scored } from "./scorecard/scored.js";

/** How many records a drawn one stands for. */
interface Weighted {
  weight: number;
}

/** A record that was drawn for labelling. It is labelled once `correct` is known. */
export type Drawn = Scored & Weighted;

export const totalWeight = (rows: readonly Weighted[]) => sumOf(rows.map(({ weight }) => weight));

/** The same rows with their weights in the same proportions, adding up to `total`. */
export function scaledTo<Row extends Weighted>(total: number, rows: readonly Row[]): Row[] {
  const factor = total / totalWeight(rows);
  return rows.map((row) => ({ ...row, weight: row.weight * factor }));
}

/** The exponent of a fit is looked for within this. Beyond it a double overflows. */
const STEEPEST_TILT = 600;

/**
 * The same rows with weights that add up to the known number of records. Weights miss that number mostly because
 * chance drew too many or too few heavy rows, so those take the correction, and a row that was sure to be drawn takes
 * none. To first order this is the regression estimator with the least variance, and no weight falls below 1.
 */
export function fittedTo<Row extends Weighted>(total: number, rows: readonly Row[]): Row[] {
  const heaviest = rows.reduce((most, { weight }) => Math.max(most, weight), 1);
  const isFitAlready = Math.abs(totalWeight(rows) / total - 1) < 1e-9;
  if (isFitAlready || heaviest === 1 || total <= rows.length) return scaledTo(total, rows);
  const tilted = (weight: number, tilt: number) => 1 + Math.max(0, weight - 1) * Math.exp((tilt * weight) / heaviest);
  const isEnough = (tilt: number) => sumOf(rows.map(({ weight }) => tilted(weight, tilt))) >= total;
  const tilt = bisect(isEnough, -STEEPEST_TILT, STEEPEST_TILT);
  return rows.map((row) => ({ ...row, weight: tilted(row.weight, tilt) }));
}

/** A tiny sample may be unable to meet a mean confidence. No weight then moves against another by more than e to this. */
const STEEPEST_RAKE = 2;

/**
 * The same rows with weights that add up to the known number of records, and give their known mean confidence. Errors
 * follow confidence, so this takes out what chance did to the number of doubtful rows. No weight falls below 1.
 */
export function rakedTo<Row extends Weighted & Pick<Scored, "confidence">>(
  total: number,
  meanConfidence: number,
  rows: readonly Row[],
): Row[] {
  if (rows.every(({ weight }) => weight === 1)) return scaledTo(total, rows);
  // Each row stands for itself, and for a part of the records that were not drawn. Only that part is adjusted.
  function weigherFor(tilt: number): (row: Row) => number {
    const partOf = ({ weight, confidence = 0 }: Row) => (weight - 1) * Math.exp(tilt * confidence);
    const factor = (total - rows.length) / sumOf(rows.map(partOf));
    return (row) => 1 + factor * partOf(row);
  }
  function isEnough(tilt: number): boolean {
    const weightOf = weigherFor(tilt);
    return sumOf(rows.map((row) => weightOf(row) * (row.confidence ?? 0))) >= total * meanConfidence;
  }
  const weightOf = weigherFor(bisect(isEnough, -STEEPEST_RAKE, STEEPEST_RAKE));
  return rows.map((row) => ({ ...row, weight: weightOf(row) }));
}

const FEWEST_LABELS_IN_A_CLASS = 20;
const MOST_CLASSES = 10;

const isLabelled = ({ correct }: Drawn) => correct !== undefined;

/**
 * The labelled rows, which take over the weight of the unlabelled ones of about their confidence. People skip the hard
 * cases first, and leaving those out would flatter the model.
 */
export function labelledAmong(drawn: readonly Drawn[]): Drawn[] {
  const labels = drawn.filter(isLabelled).length;
  if (labels === 0) return [];
  const classCount = Math.min(MOST_CLASSES, Math.max(1, Math.floor(labels / FEWEST_LABELS_IN_A_CLASS)));
  const classes = new Map<number, Drawn[]>();
  let labelsBefore = 0;
  for (const row of [...drawn].sort((a, b) => (a.confidence ?? 0) - (b.confidence ?? 0))) {
    const position = Math.min(classCount - 1, Math.floor((labelsBefore * classCount) / labels));
    const members = classes.get(position) ?? [];
    classes.set(position, members);
    members.push(row);
    if (isLabelled(row)) labelsBefore++;
  }
  return [...classes.values()].flatMap((members) => scaledTo(totalWeight(members), members.filter(isLabelled)));
}
