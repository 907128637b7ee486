import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, type Production, quote } from "@decguard/contracts/internal";
import type { Evidence } from "./evidence.js";
import { FIELDS } from "./records/record.js";

/** The settings that decide which records and fields are read. A report keeps them in its `production`. */
type ReadingRules = Pick<Production, "ignore_fields" | "other_decisions" | "columns" | "timezone">;

/** The first rule of `ours` that `theirs` has otherwise, as in `other_decisions "skip", not "error"`. */
export function otherReadingRule(theirs: ReadingRules, ours: ReadingRules): string | undefined {
  const asSet = (fields: readonly string[]) => canonicalJson([...new Set(fields)].sort());
  if (asSet(theirs.ignore_fields) !== asSet(ours.ignore_fields)) {
    return `ignore_fields ${quote(theirs.ignore_fields)}, not ${quote(ours.ignore_fields)}`;
  }
  const show = (value: unknown) => (value === undefined ? "unset" : quote(value));
  const other = (["other_decisions", "columns", "timezone"] as const).find(
    (key) => canonicalJson(theirs[key]) !== canonicalJson(ours[key]),
  );
  return other && `${other} ${show(theirs[other])}, not ${show(ours[other])}`;
}

/** Throws unless a contract with the rules `wanted` would have tallied the same fields of the same records. */
export function requireReadUnder(
  { production, tallies }: Pick<Evidence, "tallies"> & { production: ReadingRules },
  wanted: ReadingRules,
  name: string,
): void {
  const inEffect = (rules: ReadingRules): ReadingRules => ({
    ignore_fields: FIELDS.filter((field) => rules.ignore_fields.includes(field)),
    other_decisions: tallies.left_out.other_decisions > 0 ? rules.other_decisions : "error",
    columns: rules.columns,
    // A log that was read with no zone had an offset in every timestamp.
    timezone: production.timezone && rules.timezone,
  });
  const other = otherReadingRule(inEffect(production), inEffect(wanted));
  if (other === undefined) return;
  const advice = "the records are not stored, so check them again with this contract";
  throw new DecGuardError("report", `${name} was counted under ${other} as the contract says; ${advice}`);
}
