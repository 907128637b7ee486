import { quote } from "@decguard/contracts/internal";
import { MISSING, sumOf } from "@decguard/metrics/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { onBasis } from "./basis.js";
import type { Limit } from "./limit.js";

/** With more of the rows in groups that could not be gated, a segment gate that holds says too little. */
const MOST_UNGATED = 0.1;
/** So does one whose key a smaller share of the rows have. */
const FEWEST_KEYED = 0.1;

interface Covered {
  value: string;
  /** All its rows, whatever they lack. */
  size: number;
  gated: boolean;
}

/** One key's groups under one segment gate. */
export interface Coverage {
  key: string;
  groups: readonly Covered[];
  /** What a group needs to be gated, such as `5 records with an outcome`. */
  needed: string;
  /** Rows that could not be put into any group. */
  unplaced?: number;
}

/**
 * Why a segment gate has checked nothing of this key, if so. A misspelt key puts every row in `<missing>`, and that
 * group holding would say nothing about segments.
 */
export function whyUnchecked({ key, groups, needed }: Coverage, noun: string): string | undefined {
  const real = groups.filter(({ value }) => value !== MISSING);
  if (real.length === 0) return `no ${noun} has ${quote(key)}`;
  return real.some(({ gated }) => gated) ? undefined : `no group has ${needed}, by the key ${quote(key)}`;
}

/** What a segment gate that ran has still not seen of this key. */
export function ungatedChecks(coverage: Coverage, limit: Limit): Check[] {
  const checks = tooSmallChecks(coverage, limit);
  return checks.some(({ status }) => status === "warn") ? checks : (rareKeyChecks(coverage, limit) ?? checks);
}

/** Rows without the key are gated as one group. When that is nearly all of them, the gate is hardly one on segments. */
function rareKeyChecks({ key, groups }: Coverage, { gate, standards }: Limit): Check[] | undefined {
  const of = sumOf(groups.map(({ size }) => size));
  const n = sumOf(groups.filter(({ value }) => value !== MISSING).map(({ size }) => size));
  if (n >= FEWEST_KEYED * of) return undefined;
  const message = `${quote(key)} is known ${onBasis({ n, of }, standards.noun)}, so a weak segment can hide among the rest`;
  return [{ gate: `segment[${key}].${gate}`, level: "warning", status: "warn", message, basis: { n, of } }];
}

/** Says how many rows a segment gate left out, and warns if that is many. */
export function tooSmallChecks({ key, groups, needed, unplaced = 0 }: Coverage, { gate, standards }: Limit): Check[] {
  const ungated = groups.filter(({ gated }) => !gated).sort((a, b) => b.size - a.size);
  const left = sumOf(ungated.map(({ size }) => size)) + unplaced;
  const of = sumOf(groups.map(({ size }) => size)) + unplaced;
  if (left === 0) return [];
  const names = ungated.slice(0, 3).map(({ value }) => `${key}=${value}`);
  const others = ungated.length - names.length;
  const reasons = [
    names.length > 0 && `${names.join(", ")}${others > 0 ? ` and ${whole(others)} more` : ""} had fewer than ${needed}`,
    unplaced > 0 && `${whole(unplaced)} had no timestamp`,
  ];
  return [
    {
      gate: `segment[${key}].${gate}`,
      level: "warning",
      status: left > MOST_UNGATED * of ? "warn" : "skipped",
      message: `${whole(left)} of ${counted(of, standards.noun)} could not be gated: ${reasons.filter(Boolean).join(", and ")}`,
      basis: { n: of - left, of },
    },
  ];
}
