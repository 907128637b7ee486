import { itemAt, RowErrors } from "@decguard/contracts/internal";

/** Where rows came from, for messages. Without `lines`, rows are counted from 1. */
export interface Origin {
  path: string;
  lines?: readonly number[];
}

export const lineOf = ({ lines }: Origin, row: number) => (lines ? itemAt(lines, row) : row + 1);

/** A message that is costly to make, and seldom among the first twenty, can be a function. */
export type Refuse = (row: number, message: string | (() => string)) => null;

/** The values of a column that must have one in every row. Throws with the rows that have none. */
export function filledRows<Value>(origin: Origin, values: readonly (Value | null)[], message: string): Value[] {
  return readingRows(origin, (refuse) =>
    values.filter((value, row): value is Value => {
      if (value === null) refuse(row, message);
      return value !== null;
    }),
  );
}

/** Runs `read`, and then throws with every row that it refused. */
export function readingRows<Result>(origin: Origin, read: (refuse: Refuse) => Result): Result {
  const errors = new RowErrors(origin.path, "rows");
  const result = read((row, message) => {
    errors.add(lineOf(origin, row), message);
    return null;
  });
  errors.throwIfAny();
  return result;
}
