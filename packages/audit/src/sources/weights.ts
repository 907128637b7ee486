import { DecGuardError } from "@decguard/contracts";
import { quote } from "@decguard/contracts/internal";
import { type Fields, numbersOf, valuesOf } from "../context/attributes.js";
import { isBlank } from "../context/labels.js";
import { filledRows, type Origin, readingRows } from "../context/origin.js";

/** The weights of a column. Throws unless every row has one, and some row counts. */
export function weightsFrom(origin: Origin, name: string, amounts: readonly (number | null)[]): number[] {
  const weights = filledRows(origin, amounts, `${name}: no weight`);
  if (weights.some((weight) => weight !== 0)) return weights;
  throw new DecGuardError("data", `${origin.path}: the weight ${quote(name)} is 0 in every row, so no row counts`);
}

/** Each case's weight, from a metadata key or an input field. Undefined when no case has one. */
export function weightsOfCases(fields: Fields, name: string): number[] | undefined {
  const values = valuesOf(fields, name);
  if (values.every(isBlank)) return undefined;
  const amounts = readingRows(fields, (refuse) =>
    numbersOf(values, name, fields).map((value, row) => {
      if (typeof value === "number") return value;
      return isBlank(value) ? null : refuse(row, `${name}: the weight ${quote(value)} is not a plain number`);
    }),
  );
  return weightsFrom(fields, name, amounts);
}
