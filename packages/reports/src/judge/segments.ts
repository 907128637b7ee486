import { DecGuardError } from "@decguard/contracts";
import { LIMITS, quote } from "@decguard/contracts/internal";
import { Breakdown, type Group, MISSING } from "@decguard/metrics/internal";
import { whole } from "../figures.js";

type Metadata = Readonly<Record<string, unknown>>;

/** A breakdown of cases by each of some metadata keys. */
export class Segments<Kept> {
  readonly #breakdowns: Breakdown<Kept>[];

  constructor(keys: readonly string[], create: () => Kept) {
    this.#breakdowns = keys.map((key) => {
      const error = () => cannotSegment(key, `it has more than ${whole(LIMITS.segmentGroups)} values`);
      return new Breakdown({ key, create, limit: { groups: LIMITS.segmentGroups, error } });
    });
  }

  /** The tallies that a case counts in, one for each key. */
  talliesOf(metadata: Metadata): Kept[] {
    return this.#breakdowns.map((breakdown) => breakdown.tally(segmentValue(metadata, breakdown.key)));
  }

  groups(): Group<Kept>[] {
    return this.#breakdowns.flatMap((breakdown) => breakdown.groups());
  }
}

/** Throws what judging would, so that a key which cannot be grouped by costs no model call. */
export function requireSegmentable(cases: readonly { metadata: Metadata }[], keys: readonly string[]): void {
  const segments = new Segments(keys, () => null);
  for (const { metadata } of cases) segments.talliesOf(metadata);
}

function segmentValue(metadata: Metadata, key: string): string {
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
