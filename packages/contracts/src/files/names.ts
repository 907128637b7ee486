/** The form in which two spellings of one name are equal: no outer spaces, one letter case, one Unicode form. */
export function fold(name: string): string {
  return name.trim().normalize("NFKC").toLowerCase();
}

/**
 * Finds the position of the name that a value in a file means: the exact one, or else the only one that differs just
 * in form. It serves labels and column names alike.
 */
export function nameFinder(names: readonly string[]): (value: unknown) => number | undefined {
  const exact = new Map(names.map((name, index) => [name, index]));
  const folded = onlyOnes(names.map(fold));
  const numeric = onlyOnes(names.map(Number));
  return (value) => {
    // JSON keeps no spelling: 1.10 arrives as 1.1.
    if (typeof value === "number") return numeric.get(value);
    if (typeof value !== "string" && typeof value !== "boolean") return undefined;
    const text = String(value);
    return (
      exact.get(text) ??
      exact.get(text.trim()) ??
      folded.get(fold(text)) ??
      exact.get(text.trim().replace(/^(-?\d+)[.,]0+$/, "$1"))
    );
  };
}

/** Key → position, where a key that stands twice has none. */
function onlyOnes<Key>(keys: Key[]): Map<Key, number | undefined> {
  const positions = new Map<Key, number | undefined>();
  for (const [index, key] of keys.entries()) positions.set(key, positions.has(key) ? undefined : index);
  return positions;
}
