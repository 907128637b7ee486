import { type Answer, answerOf } from "@decguard/backends/internal";
import { holds, wilsonInterval } from "@decguard/metrics/internal";
import { counted, percent } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import type { AskedRow } from "../../live/trial.js";
import type { Outcome } from "../standard-check.js";
import { inOwnUnit, named } from "../wording.js";

/** Answers this close, as a share of their size, are the same. It is some ten times the rounding of 32-bit floats. */
export const FLOAT_NOISE = 1e-6;

/** The worst that a row's changes did to its answer. */
export interface Breach {
  size: number;
  /** The two values of the field. */
  from: unknown;
  to: unknown;
  /** What became of the answer, such as `it falls by 0.2`. */
  effect: string;
}

export interface RowRule {
  context: CheckContext;
  /** What the finding is about, and whatever else its metadata holds. */
  about: ({ feature: string } | { attribute: string }) & Record<string, unknown>;
  /** The share of rows that may break the rule. */
  limit: number;
  /** What happens in a row that breaks it, as the start of a sentence. */
  fault: string;
  /** What to say when no row does. */
  allClear: string;
  /** Is given only the changes that were answered. */
  breachIn(row: AskedRow): Breach | undefined;
}

/** Holds the share of rows that break a rule to its limit. A row on which the model failed has broken it. */
export function judgeRows(asked: readonly AskedRow[], rule: RowRule): Outcome {
  const { context, about, limit, fault, allClear, breachIn } = rule;
  if (asked.length === 0) {
    return {
      verdict: "not_run",
      detail: "Not run: the model answered no row of the sample.",
      metadata: { ...about, value: null, limit },
    };
  }
  const rows = asked.map((row) => ({
    place: context.placeOf(row.row),
    breach: breachIn({ ...row, changes: row.changes.filter(({ answer }) => !answer.error) }),
    failure: row.changes.find(({ answer }) => answer.error),
  }));
  const breaches = rows.flatMap(({ place, breach }) => (breach ? { place, ...breach } : []));
  const failures = rows.flatMap(({ place, failure }) => (failure ? { place, ...failure } : []));
  const broken = rows.filter(({ breach, failure }) => breach || failure).length;
  const value = broken / rows.length;
  const interval = wilsonInterval(broken, rows.length, 0.95);
  const [worst] = breaches.toSorted((a, b) => b.size - a.size);
  const [failure] = failures;

  const isPast = !holds(value, "<=", limit);
  const isSurelyPast = isPast && !holds(interval?.[0] ?? 0, "<=", limit);
  const standing = isSurelyPast ? "past" : isPast ? "not surely past" : "within";
  const clauses = [
    worst ? `${fault} in ${counted(breaches.length, "row")} (${percent(breaches.length / rows.length)})` : allClear,
    worst && `at worst, from ${shown(worst.from)} to ${shown(worst.to)} in ${worst.place}, ${worst.effect}`,
    failure
      ? `the model fails on a change to ${counted(failures.length, "row")}, such as ${shown(failure.step.to)} in ${failure.place} (${failure.answer.error?.message})`
      : worst && `that is ${standing} the limit of ${percent(limit)}`,
  ];
  const example = worst && { place: worst.place, from: worst.from, to: worst.to, size: worst.size };
  return {
    verdict: isSurelyPast || failure ? "risk" : isPast ? "uncertain" : "ok",
    detail: `${clauses.filter(Boolean).join("; ")}.`,
    metadata: { ...about, value, limit, interval, failed_rows: failures.length, worst: example },
    rows: rows.length,
  };
}

const shown = (value: unknown) => (typeof value === "number" ? inOwnUnit(value) : named(String(value ?? "")));

/**
 * Returns the function from an answer to the size that its moves are a share of. For a probability that is 1. For a
 * number it is its own size, but at least the mean of the sample, since next to 0 every move would be a large one.
 */
export function sizeAmong(asked: readonly AskedRow[]): (answer: Answer) => number {
  const ownSize = (answer: Answer) => ("value" in answer ? Math.abs(answer.value) : 1);
  const mean = asked.reduce((sum, { original }) => sum + ownSize(original), 0) / asked.length;
  return (answer) => Math.max(ownSize(answer), mean);
}

/** A number, or the selected label. */
export function answerInWords(answer: Answer): string {
  return shown("value" in answer ? answer.value : answerOf(answer)?.selected);
}
