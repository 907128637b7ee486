import { DecGuardError } from "@decguard/contracts";
import { holds, sumOf } from "@decguard/metrics/internal";
import { whole } from "@decguard/metrics/internal/figures";

/** A line that could not be used. In Parquet, `line` is the row's number. */
export interface BadRecord {
  path: string;
  line: number;
  reason: string;
}

export interface BadRecords {
  count: number;
  /** The first of them, in the order of the files and their lines. */
  first: BadRecord[];
}

export const MOST_LISTED = 20;

const SETTING = "production.max_bad_record_rate";

/** Those of several pieces or parts, in their order. Undefined when there is none. */
export function joinBadRecords(parts: readonly (BadRecords | undefined)[]): BadRecords | undefined {
  const count = sumOf(parts.map((part) => part?.count ?? 0));
  if (count === 0) return undefined;
  return { count, first: parts.flatMap((part) => part?.first ?? []).slice(0, MOST_LISTED) };
}

/**
 * Nobody can tell when a bad record was written, or for which decision. So each is taken for one that should have
 * been counted, and the records that a time range or `other_decisions` left out do not thin them out.
 */
export function badRecordRate({ count }: BadRecords, counted: number): number {
  return count / (count + counted);
}

/** Throws if the bad records are more than `limit` allows beside the `counted` ones, or are all that there is. */
export function requireFewBadRecords(
  bad: BadRecords | undefined,
  counted: number,
  limit: number,
  noun = "records",
): void {
  if (!bad) return;
  const rate = badRecordRate(bad, counted);
  if (limit > 0 && counted > 0 && holds(rate, "<=", limit)) return;
  const share = `${whole(bad.count)} of ${whole(bad.count + counted)} ${noun} ${bad.count === 1 ? "is" : "are"} bad`;
  const verdict =
    counted === 0
      ? "so there is none to check"
      : `a rate of ${Number(rate.toPrecision(3))}, and ${SETTING} is ${limit}`;
  const unlisted = bad.count - bad.first.length;
  throw listError(`${share}, ${verdict}`, [...listed(bad.first), ...(unlisted > 0 ? [more(unlisted)] : [])]);
}

/** The error of a log that may have no bad record. Its reading ends early, so how many it has is not known. */
export function noneAllowedError({ count, first }: BadRecords, fault?: string): DecGuardError {
  const lines = listed(first);
  if (count > first.length) lines.push("and more");
  else if (fault !== undefined) lines.push(fault);
  const [headline = "", ...others] = lines;
  return listError(headline, [...others, `to leave out a few bad records and count them, set ${SETTING}`]);
}

function listed(records: readonly BadRecord[]): string[] {
  return records.map(({ path, line, reason }, index) => {
    const isRepeated = reason === records[index - 1]?.reason;
    return `${path}:${line}: ${isRepeated ? "the same" : reason}`;
  });
}

const more = (count: number) => `and ${whole(count)} more`;

function listError(headline: string, lines: string[]): DecGuardError {
  return new DecGuardError("data", [headline, ...lines].join("\n  "));
}
