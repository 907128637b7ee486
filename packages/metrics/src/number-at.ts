/** The number at a position that the list is known to have. A fallback of 0 would turn a bug into a wrong figure. */
export function numberAt(list: ArrayLike<number>, position: number): number {
  const value = list[position];
  if (value === undefined) throw new RangeError(`a list of ${list.length} has nothing at position ${position}`);
  return value;
}

export function addAt(list: number[] | Float64Array, position: number, amount: number): void {
  list[position] = numberAt(list, position) + amount;
}

export function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
