import { DecGuardError } from "@decguard/contracts";
import { LIMITS, quote } from "@decguard/contracts/internal";
import { MISSING } from "@decguard/production/internal";
import { whole } from "../figures.js";

export interface Segment<Row> {
  key: string;
  value: string;
  rows: Row[];
}

/** Groups rows by each metadata key in turn. Groups are sorted by value, so row order does not show. */
export function segmentsOf<Row extends { metadata: Record<string, unknown> }>(
  rows: readonly Row[],
  keys: readonly string[],
): Segment<Row>[] {
  return keys.flatMap((key) => {
    const refuse = (why: string) => new DecGuardError("data", `cannot segment by ${quote(key)}: ${why}`);
    const groups = new Map<string, Segment<Row>>();
    for (const row of rows) {
      const found = (Object.hasOwn(row.metadata, key) ? row.metadata[key] : null) ?? MISSING;
      if (typeof found === "object") throw refuse(`${quote(found)} is not text, a number or a boolean`);
      const value = String(found);
      const group = groups.get(value) ?? { key, value, rows: [] };
      group.rows.push(row);
      groups.set(value, group);
      if (groups.size > LIMITS.segmentGroups) throw refuse(`it has more than ${whole(LIMITS.segmentGroups)} values`);
    }
    return [...groups.values()].sort((a, b) => (a.value < b.value ? -1 : 1));
  });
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
