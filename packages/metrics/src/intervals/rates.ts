import { around, type Interval } from "./interval.js";
import { zCritical } from "./quantiles.js";

/** `part / whole`, or null when there is no whole. */
export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** Wilson's score interval for the rate of `events` in `n` trials, or null when there was no trial. */
export function wilsonInterval(events: number, n: number, confidenceLevel = 0.95): Interval | null {
  if (!(events >= 0 && events <= n)) throw new RangeError(`${events} out of ${n} is not a rate`);
  if (n === 0) return null;
  const z = zCritical(confidenceLevel);
  const centre = (events + (z * z) / 2) / (n + z * z);
  const reach = (z * Math.sqrt((events * (n - events)) / n + (z * z) / 4)) / (n + z * z);
  return [events === 0 ? 0 : centre - reach, events === n ? 1 : centre + reach];
}

/**
 * Bonett and Price's interval for the change of a rate measured twice on the same `n` cases. It adds one case in each
 * direction, so two runs that agree everywhere still get a width.
 */
export function pairedRateInterval(gained: number, lost: number, n: number, confidenceLevel: number): Interval | null {
  if (n === 0) return null;
  const change = (gained - lost) / n;
  const centre = (gained - lost) / (n + 2);
  const reach = zCritical(confidenceLevel) * Math.sqrt(((gained + lost + 2) / (n + 2) - centre ** 2) / (n + 2));
  return around(change, reach + (change - centre), reach - (change - centre), [-1, 1]);
}
