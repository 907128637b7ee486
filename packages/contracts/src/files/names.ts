/** The form in which two spellings of one name are equal: no outer spaces, one letter case, one Unicode form. */
export function fold(name: string): string {
  const text = name.trim();
  // Normalising is quadratic in a run of accents, and text this long is no name.
  return (text.length > 1000 ? text : text.normalize("NFKC")).toLowerCase();
}

/** The two ways in which a data frame writes one boolean. `yes` or `t` may be a label of its own, so they are not here. */
const BOOLEAN_FORMS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

const flagOf = (text: string) => BOOLEAN_FORMS.get(withoutZeroFraction(fold(text)));

/**
 * Finds the position of the name that a value in a file means: the exact one, or else the only one that differs just
 * in form. It serves labels and column names alike.
 */
export function nameFinder(names: readonly string[]): (value: unknown) => number | undefined {
  const exact = new Map(names.map((name, index) => [name, index]));
  const folded = onlyOnes(names.map(fold));
  const numeric = onlyOnes(names.map(Number));
  const flags = names.length === 2 ? onlyOnes(names.map(flagOf)) : undefined;
  const areFlags = flags?.has(true) && flags.has(false);
  return (value) => {
    // JSON keeps no spelling: 1.10 arrives as 1.1.
    if (typeof value === "number") return numeric.get(value) ?? asFlag(String(value));
    if (typeof value !== "string" && typeof value !== "boolean") return undefined;
    const text = String(value);
    return (
      exact.get(text) ?? exact.get(text.trim()) ?? folded.get(fold(text)) ?? asDecimal(text.trim()) ?? asFlag(text)
    );
  };

  /** Where the only names are 1 and 0, or true and false, a data frame may have written the other pair. */
  function asFlag(text: string): number | undefined {
    return areFlags ? flags?.get(flagOf(text)) : undefined;
  }

  /** `3.0` for 3 and `0,5` for 0.5, but not `1,000` for 1 where there is also a 1000. */
  function asDecimal(text: string): number | undefined {
    const [, whole, fraction] = /^(-?\d+)[.,](\d+)$/.exec(text) ?? [];
    if (whole === undefined || fraction === undefined) return undefined;
    if (fraction.length === 3 && exact.has(whole + fraction)) return undefined;
    return exact.get(`${whole}.${fraction}`) ?? (Number(fraction) === 0 ? exact.get(whole) : undefined);
  }
}

/** As `nameFinder`, but gives the name itself, spelled as in `names`. */
export function nameMatcher<Name extends string>(names: readonly Name[]): (value: unknown) => Name | undefined {
  const find = nameFinder(names);
  return (value) => {
    const position = find(value);
    return position === undefined ? undefined : names[position];
  };
}

/** `3` for `3.0` or `3,00`, which is how a spreadsheet or a data frame may write a label that is a whole number. */
export function withoutZeroFraction(text: string): string {
  return text.replace(/^(-?\d+)[.,]0+$/, "$1");
}

/** Key → position, where a key that stands twice has none. */
function onlyOnes<Key>(keys: Key[]): Map<Key, number | undefined> {
  const positions = new Map<Key, number | undefined>();
  for (const [index, key] of keys.entries()) positions.set(key, positions.has(key) ? undefined : index);
  return positions;
}

/** What a column is called when its header cell is empty. The first is how pandas and R write their row labels. */
export function unnamedColumn(position: number): string {
  return `column ${position + 1}`;
}
