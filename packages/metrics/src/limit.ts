import type { OpenInterval } from "./intervals/interval.js";

/** A value this close to its limit holds: `1 - 0.07` is not 0.93. */
export const SLACK = 1e-12;

export type Comparison = ">=" | "<=";
export type OnUncertain = "point" | "warn" | "fail";
export type Level = "requirement" | "warning";

export interface LimitQuestion {
  value: number | null;
  /** Leave it out for what is decided as counted. */
  interval?: OpenInterval | null;
  comparison: Comparison;
  limit: number;
  level: Level;
  /** Default `point`: the estimate decides. */
  onUncertain?: OnUncertain;
}

export interface LimitVerdict {
  status: "pass" | "warn" | "fail";
  /** The interval reaches to the other side of the limit, so the data cannot tell. */
  uncertain: boolean;
}

/** Null and NaN never hold. */
export function holds(value: number | null, comparison: Comparison, limit: number): boolean {
  if (value === null) return false;
  return comparison === ">=" ? value >= limit - SLACK : value <= limit + SLACK;
}

export function judgeLimit(question: LimitQuestion): LimitVerdict {
  const { value, interval, comparison, limit, level, onUncertain = "point" } = question;
  const broken = level === "requirement" ? "fail" : "warn";
  if (value === null || Number.isNaN(value)) return { status: broken, uncertain: false };

  const held = holds(value, comparison, limit);
  const uncertain = interval?.some((end) => holds(end ?? Infinity, comparison, limit) !== held) ?? false;
  if (!held) return { status: broken, uncertain };
  const uncertainPass = { point: "pass", warn: "warn", fail: broken } as const;
  return { status: uncertain ? uncertainPass[onUncertain] : "pass", uncertain };
}
