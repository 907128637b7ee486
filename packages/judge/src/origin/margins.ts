import { hasDistribution } from "@decguard/backends/internal";
import { SUM_SLACK } from "@decguard/policy/internal";
import type { Gap, Margins } from "../documents/origin.js";
import { answersOf, type TestEvidence } from "../documents/test-report.js";

export function marginsOf(run: TestEvidence): Margins {
  let sumError = 0;
  let slowest = 0;
  for (const answer of answersOf(run)) {
    slowest = Math.max(slowest, answer.latency_ms ?? 0);
    if (!hasDistribution(answer)) continue;
    const sum = Object.values(answer.probabilities).reduce((total, probability) => total + probability, 0);
    sumError = Math.max(sumError, Math.abs(sum - 1));
  }
  const calls = [...run.results, ...(run.properties?.pairs ?? [])];
  return {
    probability_tolerance: run.evaluation.probability_tolerance,
    sum_error: sumError,
    slowest_ms: slowest,
    error_kinds: [...new Set(calls.flatMap(({ error }) => error?.kind ?? []))].sort(),
  };
}

/** Another tolerance matters only if it would have refused an answer, or may have admitted a reply that was refused. */
export function toleranceGaps(margins: Margins, tolerance: number): Gap[] {
  const gate = "evaluation.probability_tolerance";
  const ran = margins.probability_tolerance;
  if (tolerance < ran && margins.sum_error > tolerance + SUM_SLACK) {
    const off = Number(margins.sum_error.toPrecision(3));
    const message = `not run: ${tolerance} would refuse an answer whose probabilities sum to ${off} away from 1; test again`;
    return [{ gate, level: "requirement", message }];
  }
  if (tolerance > ran && margins.error_kinds.includes("invalid_response")) {
    return [{ gate, level: "warning", message: `${tolerance} may admit replies that ${ran} refused; test again` }];
  }
  return [];
}

/** Likewise for the time limit. Another run takes other times, so this only warns. */
export function timeoutGaps(margins: Margins, ran: number | null, limit: number | null): Gap[] {
  if (ran === null || limit === null) return [];
  const warning = (message: string): Gap[] => [{ gate: "timeout_s", level: "warning", message }];
  if (limit < ran && margins.slowest_ms > limit * 1000) {
    return warning(`an answer took longer than the ${limit} s that the contract allows; test again`);
  }
  if (limit > ran && margins.error_kinds.includes("timeout")) {
    return warning(`calls that timed out after ${ran} s may be answered within ${limit} s; test again`);
  }
  return [];
}
