import { itemAt, valueFor } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import { codesOf, countsOf, jointCodes } from "./levels.js";

/** One feature's value in every row, with text folded. */
export interface Field {
  kind: "number" | "category" | "text";
  values: readonly (string | number | null)[];
}

/** Which fields go together is learned from at most this many distinct rows. */
const MOST_LEARNED_FROM = 2000;
/** A field is taken to depend on another once that makes the rows e³, or 20, times as likely. */
const LEAST_GAIN = 3;
/** A number with more values than this has its chances spread over the values between them. */
const FEW_VALUES = 20;

/**
 * For each row, the chance that another row from the same population has all its values. `keys` are equal for equal rows.
 *
 * It is the product of each value's share among the other rows. Where fields go together, as a town and its region do,
 * a share is taken among the rows that agree in the fields that it depends on. That is learned with each distinct row
 * counted once, so that copies cannot explain themselves.
 */
export function coincidenceChances(fields: readonly Field[], keys: readonly number[]): number[] {
  const distinct = [...new Map(keys.map((key, row) => [key, row]))].sort(([a], [b]) => a - b).map(([, row]) => row);
  const stride = Math.ceil(distinct.length / MOST_LEARNED_FROM);
  const learnedFrom = distinct.filter((_, index) => index % stride === 0);
  const columns = fields
    .map((field) => {
      const codes = codesOf(field.values);
      return { field, codes, counts: countsOf(codes), sample: codesOf(learnedFrom.map((row) => codes[row])) };
    })
    .sort((a, b) => a.counts.length - b.counts.length);

  const chances = keys.map(() => 1);
  for (const [index, { field, codes, counts, sample }] of columns.entries()) {
    const parents = parentsOf(sample, columns.slice(0, index)).map((parent) => parent.codes);
    const shares = sharesAmongOthers(
      codes,
      parents.reduce(
        jointCodes,
        codes.map(() => 0),
      ),
      counts,
    );
    const inDistinctRows = countsOf(distinct.map((row) => itemAt(codes, row)));
    const ownShareOf = ownShares(field, counts.length);
    field.values.forEach((value, row) => {
      const isOwn = inDistinctRows[itemAt(codes, row)] === 1;
      chances[row] = itemAt(chances, row) * ((isOwn ? ownShareOf(value) : undefined) ?? itemAt(shares, row));
    });
  }
  return chances;
}

/** Each row's value's share among the other rows of its context, drawn toward its overall share as by one more row. */
function sharesAmongOthers(codes: readonly number[], contexts: readonly number[], counts: readonly number[]): number[] {
  const cells = jointCodes(contexts, codes);
  const inCell = countsOf(cells);
  const inContext = countsOf(contexts);
  return codes.map((code, row) => {
    const overall = itemAt(counts, code) / codes.length;
    return (itemAt(inCell, itemAt(cells, row)) - 1 + overall) / itemAt(inContext, itemAt(contexts, row));
  });
}

/** The columns that help to predict these codes, added one by one for as long as one does. */
function parentsOf<Column extends { sample: number[] }>(codes: number[], candidates: readonly Column[]): Column[] {
  const counts = countsOf(codes);
  const fitOf = (contexts: number[]) => ({
    contexts,
    likelihood: sumOf(sharesAmongOthers(codes, contexts, counts).map(Math.log)),
  });
  const parents: Column[] = [];
  for (let fit = fitOf(codes.map(() => 0)); ; ) {
    const { contexts } = fit;
    const [next] = candidates
      .map((column) => ({ column, ...fitOf(jointCodes(contexts, column.sample)) }))
      .sort((a, b) => b.likelihood - a.likelihood);
    if (!next || next.likelihood < fit.likelihood + LEAST_GAIN) return parents;
    parents.push(next.column);
    fit = next;
  }
}

/**
 * The share of a value that only a row and its copies have, where their count would prove nothing. Free text is never
 * written twice by chance. A number is as likely as its neighbours, spread over the steps that lie between them.
 */
function ownShares({ kind, values }: Field, distinct: number): (value: string | number | null) => number | undefined {
  if (kind === "text") return (value) => (value === null ? undefined : 0);
  if (kind === "category" || distinct <= FEW_VALUES) return () => undefined;
  const counts = new Map<number, number>();
  for (const value of values) if (typeof value === "number") counts.set(value, (counts.get(value) ?? 0) + 1);
  const sorted = [...counts.keys()].sort((a, b) => a - b);
  const step = sorted
    .slice(1)
    .reduce((least, value, index) => Math.min(least, value - itemAt(sorted, index)), Infinity);
  const shares = new Map<unknown, number>();
  for (const [index, value] of sorted.entries()) {
    // An amount is often 0 far more than it is anything near 0.
    if (value === 0) continue;
    const neighbours = [sorted[index - 1], sorted[index + 1]].filter((other) => other !== undefined);
    const rows = sumOf(neighbours.map((other) => valueFor(counts, other)));
    const steps = sumOf(neighbours.map((other) => Math.abs(other - value))) / step;
    shares.set(value, rows / steps / values.length);
  }
  return (value) => shares.get(value);
}

/** The chance that at least one of `rows` rows equals a row that each equals with this chance. */
export const chanceOfAny = (chance: number, rows: number) => -Math.expm1(rows * Math.log1p(-Math.min(1, chance)));

/** The chance that a row is not the first of its kind among `rows` rows. */
export const chanceOfRepeat = (chance: number, rows: number) =>
  chance === 0 ? 0 : Math.max(0, 1 - chanceOfAny(chance, rows) / (rows * Math.min(1, chance)));
