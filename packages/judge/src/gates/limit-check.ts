import { itemAt } from "@decguard/contracts/internal";
import { judgeLimit } from "@decguard/metrics/internal";
import { figureBeside, range, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { worstStatus } from "../documents/envelope.js";
import { isPartial, onBasis, restingOn, type Standards } from "./basis.js";
import { forecastCheck, isUndecided } from "./forecast-check.js";
import { type Limit, type Reading, SIDES } from "./limit.js";

export function limitCheck(limit: Limit, reading: Reading): Check {
  if (reading.forecast) return forecastCheck(limit, reading, reading.forecast);
  const { gate, comparison, level, threshold, standards } = limit;
  const { metric, value, interval = null } = reading;
  const question = { value, comparison, limit: threshold, level } as const;
  const { status, uncertain } = judgeLimit({ ...question, interval, onUncertain: standards.onUncertain });

  let message = `${metric} cannot be computed: ${reading.lacking}`;
  if (value !== null) {
    const { within, beyond } = SIDES[comparison];
    const side = judgeLimit(question).status === "pass" ? within : beyond;
    message = `${metric} ${figureBeside(value, threshold)} is ${side} ${threshold}`;
    if (reading.which) message += ` (${reading.which})`;
    if (uncertain) message += `, but the data cannot tell (${range(interval)})`;
  }
  const measured = { gate, level, status, message, metric, comparison, threshold, value, interval, uncertain } as const;
  const check = restingOn(reading.basis, measured, standards);
  const advice = typeof reading.advice === "function" ? reading.advice(threshold) : reading.advice;
  return value !== null && status !== "pass" && advice ? { ...check, message: `${check.message}; ${advice}` } : check;
}

/** One check for a limit that every reading must keep. It shows the worst reading and counts the others like it. */
export function worstCheck(limit: Limit, readings: readonly Reading[]): Check {
  const checks = readings.map((reading) => limitCheck(limit, reading));
  const decided = worstStatus(checks);
  const status = decided === "pass" && checks.some(isUndecided) ? "skipped" : decided;
  const alike = checks.filter((check) => check.status === status);
  const sign = limit.comparison === ">=" ? 1 : -1;
  // Among passes, doubt must not be hidden behind a lower value that is certain.
  const doubt = (check: Check) => Number(status === "pass" && check.uncertain);
  const room = ({ value }: Check) => (typeof value === "number" ? sign * value : Number.MAX_VALUE);
  const worst = itemAt(
    alike.sort((a, b) => doubt(b) - doubt(a) || room(a) - room(b)),
    0,
  );
  if (status === "pass") return withAnyGap(worst, checks, limit.standards);
  if (alike.length === 1) return worst;
  return { ...worst, message: `${worst.message}; ${whole(alike.length - 1)} more like it` };
}

/** A reading that holds on all its rows must not hide another that holds on only some. */
function withAnyGap(shown: Check, all: readonly Check[], { noun }: Standards): Check {
  const gapped = [shown, ...all].find(({ basis }) => basis && isPartial(basis));
  if (!gapped?.basis || gapped === shown) return shown;
  return {
    ...shown,
    message: `${shown.message}; ${gapped.metric} holds ${onBasis(gapped.basis, noun)}`,
    basis: gapped.basis,
  };
}
