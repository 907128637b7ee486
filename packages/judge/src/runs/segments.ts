import { DecGuardError } from "@decguard/contracts";
import { groupNames, itemAt, LIMITS, quote, spellingsByGroup, valueFor } from "@decguard/contracts/internal";
import { Breakdown, type Group, MISSING } from "@decguard/metrics/internal";
import { whole } from "@decguard/metrics/internal/figures";

interface Described {
  metadata: Readonly<Record<string, unknown>>;
}

/** How many cases have each value of a key, as it is written. */
interface Sizes {
  key: string;
  sizes: [value: string, size: number][];
}

export function segmentSizes(cases: readonly Described[], keys: readonly string[]): Sizes[] {
  return keys.map((key) => ({ key, sizes: [...countValues(cases, key)] }));
}

/** A breakdown of some cases by each of some metadata keys. */
export class Segments<Kept> {
  readonly #keys: { breakdown: Breakdown<Kept>; names: Map<string, string> }[];

  constructor(keys: readonly Sizes[], create: () => Kept) {
    this.#keys = keys.map(({ key, sizes }) => ({
      breakdown: new Breakdown({ key, create }),
      names: groupNames(new Map(sizes)),
    }));
  }

  /** The tally of the group that a value of a key belongs to, however the value is spelt. */
  tallyOf(key: string, value: string): Kept {
    const position = this.#keys.findIndex(({ breakdown }) => breakdown.key === key);
    const { breakdown, names } = itemAt(this.#keys, position);
    return breakdown.tally(valueFor(names, value));
  }

  /** The tallies that one of the cases counts in, one for each key. */
  talliesOf(item: Described): Kept[] {
    return this.#keys.map(({ breakdown, names }) =>
      breakdown.tally(valueFor(names, segmentValue(item, breakdown.key))),
    );
  }

  groups(): Group<Kept>[] {
    return this.#keys.flatMap(({ breakdown, names }) => breakdown.groups(spellingsByGroup(names)));
  }
}

/** Returns the function that gives one of `cases` the name of its group for each key, as `Segments` counts it. */
export function segmentNamer(cases: readonly Described[], keys: readonly string[]) {
  const namesByKey = new Map(keys.map((key) => [key, groupNames(countValues(cases, key))]));
  return (item: Described, key: string) => valueFor(valueFor(namesByKey, key), segmentValue(item, key));
}

/** Throws what judging would, so that a key which cannot be grouped by costs no model call. */
export function requireSegmentable(cases: readonly Described[], keys: readonly string[]): void {
  for (const key of keys) countValues(cases, key);
}

function countValues(cases: readonly Described[], key: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of cases) {
    const value = segmentValue(item, key);
    counts.set(value, (counts.get(value) ?? 0) + 1);
    if (counts.size > LIMITS.segmentGroups)
      throw cannotSegment(key, `it has more than ${whole(LIMITS.segmentGroups)} values`);
  }
  return counts;
}

function segmentValue({ metadata }: Described, key: string): string {
  const found = (Object.hasOwn(metadata, key) ? metadata[key] : null) ?? MISSING;
  if (typeof found === "object") throw cannotSegment(key, `${quote(found)} is not text, a number or a boolean`);
  return String(found);
}

function cannotSegment(key: string, why: string): DecGuardError {
  return new DecGuardError("data", `cannot segment by ${quote(key)}: ${why}`);
}

/** Those of `keys` that no row has a value for. */
export function keysWithoutValues(
  keys: Iterable<string>,
  segments: readonly { key: string; value: string }[],
): string[] {
  return [...new Set(keys)].filter(
    (key) => !segments.some((segment) => segment.key === key && segment.value !== MISSING),
  );
}
