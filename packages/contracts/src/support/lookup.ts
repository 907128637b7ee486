// Look-ups that must succeed. A fallback such as `?? 0` would turn a bug into a wrong figure, and so into a wrong verdict.

/** The item at a position that the list is known to have. */
export function itemAt<Item>(list: ArrayLike<Item>, position: number): Item {
  const item = list[position];
  if (item === undefined) throw new RangeError(`a list of ${list.length} has nothing at position ${position}`);
  return item;
}

/** The value of a key that the map is known to have. */
export function valueFor<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = map.get(key);
  if (value === undefined) throw new RangeError(`nothing is known about ${String(key)}`);
  return value;
}
