import { type Forecast, holds, type OpenInterval } from "@decguard/metrics/internal";
import { counted, figureBeside, range } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import { isThin } from "./basis.js";
import { type Limit, type Reading, SIDES } from "./limit.js";
import { brokenAt } from "./plain-checks.js";

type Verdict = Pick<Check, "status" | "message" | "certainty" | "interval">;

/**
 * The check that the full run would give, as far as the cases asked can tell. It is skipped, as undecided, unless
 * everything that the full run's status depends on is known: the value, its interval and the rows behind it.
 */
export function forecastCheck(limit: Limit, reading: Reading, forecast: Forecast): Check {
  const { gate, level, comparison, threshold } = limit;
  const { metric, value, basis } = reading;
  const verdict = value === null ? undecided(`${metric} has no value yet`) : verdictOn(value, limit, reading, forecast);
  return { gate, level, metric, comparison, threshold, value, interval: null, uncertain: false, basis, ...verdict };
}

function verdictOn(value: number, limit: Limit, reading: Reading, forecast: Forecast): Verdict {
  const { level, comparison, threshold, standards } = limit;
  const { metric, basis, which, advice } = reading;
  const { within, beyond } = SIDES[comparison];
  const endsWithin = (ends: OpenInterval) => ends.filter((end) => holds(end, comparison, threshold)).length;
  const name = which ? `${metric} (${which})` : metric;
  const seen = `${name} is ${figureBeside(value, threshold)} on ${counted(basis.n, standards.noun)}`;
  const broken = (message: string, certainty: Check["certainty"]): Verdict => ({
    status: brokenAt(level),
    message: typeof advice === "string" && advice ? `${message}; ${advice}` : message,
    certainty,
  });

  const bounds = forecast.bounds();
  if (!bounds) return undecided(`${seen}, and only the full run can judge it`);
  if (!forecast.isGated) return undecided(`${seen}, fewer than evaluation.min_segment_size`);
  const inFullRun = `the full run would give ${range(bounds, (end) => figureBeside(end ?? Infinity, threshold))}`;
  if (endsWithin(bounds) === 0) {
    const sure = forecast.isCounted
      ? `the full run is ${beyond} ${threshold} whatever the others give`
      : `${inFullRun}, which is ${beyond} ${threshold}`;
    return { ...broken(`${seen}; ${sure}`, "sure"), interval: bounds };
  }
  if (!forecast.isCounted && endsWithin(bounds) === 1) {
    return { ...undecided(`${seen}; ${inFullRun}, on either side of ${threshold}`), interval: bounds };
  }

  // The full run rests on at least these rows, so what is enough here is enough there.
  if (level === "requirement" && basis.n < standards.minEvidence) {
    return undecided(`${seen}, fewer than evaluation.min_evidence`);
  }
  if (isThin({ n: basis.n, of: forecast.total })) return undecided(`${seen}, which is too few to speak for the rest`);

  if (forecast.isCounted) {
    const isWithin = holds(value, comparison, threshold);
    const message = `${seen}, which is ${isWithin ? within : beyond} ${threshold}; counted on the cases asked, outside the guarantee`;
    return isWithin ? { status: "pass", message, certainty: "counted" } : broken(message, "counted");
  }
  if (standards.onUncertain !== "point") {
    const reach = forecast.intervalBounds();
    if (!reach || endsWithin(reach) < 2) {
      const doubt = `its interval, which evaluation.on_uncertain reads, may reach ${beyond} ${threshold}`;
      return { ...undecided(`${seen}; ${inFullRun}, but ${doubt}`), interval: bounds };
    }
  }
  const message = `${seen}; ${inFullRun}, which is ${within} ${threshold}`;
  return { status: "pass", message, certainty: "sure", interval: bounds };
}

function undecided(why: string): Verdict {
  return { status: "skipped", message: `undecided: ${why}`, certainty: "undecided" };
}

export const isUndecided = ({ certainty }: Check) => certainty === "undecided";
