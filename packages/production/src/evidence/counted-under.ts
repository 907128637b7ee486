import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, type Production, quote } from "@decguard/contracts/internal";
import { FIELDS } from "../records/record.js";
import { type ProductionContract, settingsOf, type TallySettings } from "../settings.js";
import type { Tallies } from "../tallies/log-tally.js";

/** The settings that decide which records and fields are read. A report keeps them in its `production`. */
type ReadingRules = Pick<Production, "ignore_fields" | "other_decisions" | "columns" | "timezone">;

/** The first of the settings in `ours` that `theirs` has otherwise, as in `calibration_bins 15, not 10`. */
function firstDifference(theirs: Record<string, unknown>, ours: Record<string, unknown>): string | undefined {
  const show = (value: unknown) => (value === undefined ? "unset" : quote(value));
  const name = Object.keys(ours).find((name) => canonicalJson(theirs[name]) !== canonicalJson(ours[name]));
  return name && `${name} ${show(theirs[name])}, not ${show(ours[name])}`;
}

export function otherSetting(theirs: Partial<TallySettings>, ours: Partial<TallySettings>): string | undefined {
  const flat = ({ decision, answers = "distribution", ...rest }: Partial<TallySettings>) => ({
    decision: decision?.name,
    type: decision?.type,
    labels: decision?.labels,
    "decision.threshold": decision?.threshold,
    answers,
    ...rest,
  });
  return firstDifference(flat(theirs), flat(ours));
}

export function otherReadingRule(theirs: ReadingRules, ours: ReadingRules): string | undefined {
  const flat = ({ ignore_fields, other_decisions, columns, timezone }: ReadingRules) => ({
    ignore_fields: [...new Set(ignore_fields)].sort(),
    other_decisions,
    columns,
    timezone,
  });
  return firstDifference(flat(theirs), flat(ours));
}

/** Throws unless `contract` would have counted the same way, so that its gates can judge these tallies. */
export function requireCountedUnder(settings: TallySettings, contract: ProductionContract, name: string): void {
  const other = otherSetting(settings, { ...settingsOf(contract), since: settings.since, until: settings.until });
  if (other !== undefined) throw notAsContractSays(name, other);
}

/** Throws unless a contract with the rules `wanted` would have tallied the same fields of the same records. */
export function requireReadUnder(
  { production, tallies }: { production: ReadingRules; tallies: Tallies },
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
  if (other !== undefined) throw notAsContractSays(name, other);
}

function notAsContractSays(name: string, other: string): DecGuardError {
  const advice = "the records are not stored, so check them again with this contract";
  return new DecGuardError("report", `${name} was counted under ${other} as the contract says; ${advice}`);
}
