import type { CaseInput } from "@decguard/contracts";
import { type FuzzSettings, PROPERTY_NAMES } from "@decguard/contracts/internal";
import { sameInput } from "./fields.js";
import { propertyOf } from "./properties/table.js";
import type { PropertiesBlock } from "./schema/block.js";
import type { Pair } from "./schema/pair.js";
import type { AnsweredCase } from "./setup.js";

type Judged = Pick<PropertiesBlock, "pairs">;

function severity({ comparison, violations }: Pair): number {
  if (!comparison) return violations[0]?.value ?? 0;
  return comparison.level_decrease ?? comparison.target_gain ?? comparison.tv_distance;
}

/** Flips first, then the largest move. Ids break ties, so that no order of cases or shards shows through. */
export function failingPairs({ pairs }: Judged): Pair[] {
  // The keys are taken out first: reaching into 100,000 pairs at every comparison is most of a sort's time.
  return pairs
    .filter(({ failed }) => failed)
    .map((pair) => ({ pair, flip: Number(pair.flip), severity: severity(pair), id: pair.id }))
    .sort((a, b) => b.flip - a.flip || b.severity - a.severity || (a.id < b.id ? -1 : 1))
    .map(({ pair }) => pair);
}

/** The first `most` of `pairs` that are of different cases. */
export function ofDifferentCases(pairs: readonly Pair[], most: number): Pair[] {
  const chosen = new Map<string, Pair>();
  for (const pair of pairs) {
    if (chosen.size === most) break;
    if (!chosen.has(pair.case_id)) chosen.set(pair.case_id, pair);
  }
  return [...chosen.values()];
}

/** Each property's worst failures. Half a paraphrase is no paraphrase, so that property has none. */
export function pairsToShrink(failing: readonly Pair[], { max_minimized }: FuzzSettings): Pair[] {
  return PROPERTY_NAMES.filter((name) => name !== "paraphrase").flatMap((name) => {
    const own = failing.filter(({ property }) => property === name);
    return ofDifferentCases(own, max_minimized);
  });
}

/**
 * The changed inputs of failing invariance pairs, as golden cases. They are the full ones: a shortened input need not
 * deserve its original's label.
 */
export function failureCases({ pairs }: Judged, cases: readonly AnsweredCase[]): CaseInput[] {
  const originals = new Map(cases.map((original) => [original.case_id, original]));
  return pairs.flatMap(({ id, property, case_id, input, failed }) => {
    const original = originals.get(case_id);
    if (!failed || !original || propertyOf(property).directional || sameInput(input, original.input)) return [];
    return { id, input, expected: original.expected ?? null, metadata: original.metadata ?? {} };
  });
}
