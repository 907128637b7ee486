import type { OpenInterval } from "./interval.js";

interface Measured {
  value: number | null;
  interval: OpenInterval | null;
}

/**
 * The interval of `first` less `second`, measured on independent samples: the reaches of their own intervals add as
 * squares. For two rates this is Newcombe's interval. Null when the data put no lower bound on the difference.
 */
export function differenceInterval(first: Measured, second: Measured): OpenInterval | null {
  if (first.value === null || second.value === null || !first.interval || !second.interval) return null;
  const [firstLow, firstHigh] = first.interval;
  const [secondLow, secondHigh] = second.interval;
  if (secondHigh === null) return null;
  const difference = first.value - second.value;
  const low = difference - Math.hypot(first.value - firstLow, secondHigh - second.value);
  return [low, firstHigh === null ? null : difference + Math.hypot(firstHigh - first.value, second.value - secondLow)];
}
