import { holds, type Interval } from "@decguard/metrics/internal";

export interface Estimate {
  value: number;
  /** With weights: the effective number of rows. */
  size?: number;
  /** A two-sided interval at any confidence level. */
  interval(level: number): Interval | null;
}

export interface GroupValue {
  name: string;
  value: number;
}

export interface Gap {
  /** The largest group's value less the smallest's. */
  value: number;
  interval: Interval;
  highest: GroupValue;
  lowest: GroupValue;
  /** The two groups whose difference sets the interval's lower end. A small group can be extreme and yet unsure. */
  surest: [higher: GroupValue, lower: GroupValue];
}

/**
 * The gap between groups, or null for fewer than two. It is the largest difference of any pair, so intervals that
 * hold for all pairs at once bound it. Each pair's is built from the groups' own (Newcombe's method, for rates), with
 * Bonferroni's correction for the pairs and for the `gapsCompared` that one verdict rests on.
 */
export function gapBetween(
  estimates: readonly (Estimate & GroupValue)[],
  gapsCompared: number,
  confidenceLevel: number,
): Gap | null {
  const pairs = (estimates.length * (estimates.length - 1)) / 2;
  const level = 1 - (1 - confidenceLevel) / Math.max(1, pairs * gapsCompared);
  const groups = estimates
    .map(({ name, value, interval }) => {
      const [low, high] = interval(level) ?? [-Infinity, Infinity];
      return { name, value, below: (value - low) ** 2, above: (high - value) ** 2 };
    })
    .sort((a, b) => b.value - a.value);
  const highest = groups[0];
  const lowest = groups.at(-1);
  if (!highest || !lowest || highest === lowest) return null;

  let low = 0;
  let high = 0;
  let surest: Gap["surest"] = [highest, lowest];
  for (const a of groups) {
    for (const b of groups) {
      if (a === b) continue;
      const atLeast = a.value - b.value - Math.sqrt(a.below + b.above);
      if (atLeast > low) {
        low = atLeast;
        surest = [a, b];
      }
      high = Math.max(high, a.value - b.value + Math.sqrt(a.above + b.below));
    }
  }
  return { value: highest.value - lowest.value, interval: [low, high], highest, lowest, surest };
}

export function gapVerdict([low, high]: Interval, limit: number): "within" | "unsure" | "past" {
  if (!holds(low, "<=", limit)) return "past";
  return holds(high, "<=", limit) ? "within" : "unsure";
}
