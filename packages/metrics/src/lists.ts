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

/** How many of the ascending values are below `limit`, which is also where `limit` stands among them. */
export function countBelow(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numberAt(ascending, middle) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The items in their order, without those whose key an earlier one has. */
export function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));
}

export function* pairsOf<Item>(items: readonly Item[]): Generator<[earlier: Item, later: Item]> {
  for (const [position, earlier] of items.entries()) {
    for (const later of items.slice(position + 1)) yield [earlier, later];
  }
}
