import { holds, ratio } from "@decguard/metrics/internal";
import { figure } from "@decguard/metrics/internal/figures";
import { type Estimate, type Gap, ratioInterval } from "../../statistics/gap.js";
import { verdictOf } from "../verdicts.js";
import type { Judging, RatioLimit } from "./compare-groups.js";

/** The limit when none is set. It only warns. */
const FOUR_FIFTHS = 0.8;

/** The lowest group's rate over the highest's, held to `minRatio`. */
export function fourFifths(
  { lowest, highest }: Gap,
  rates: readonly Estimate[],
  minRatio: number | undefined,
  { gapsCompared, level }: Judging,
) {
  const value = ratio(lowest.value, highest.value);
  if (value === null) return { metadata: { ratio: null } };
  const limit = minRatio ?? FOUR_FIFTHS;
  const interval = ratioInterval(rates, gapsCompared, level);
  const [low, high] = interval;
  // A limit that was set must be shown to hold. The default goes by the estimate, and among many labels, where some
  // rare one always has a low ratio, only if the groups surely differ.
  const isInDoubt =
    minRatio === undefined ? !holds(value, ">=", limit) && (gapsCompared === 1 || high < 1) : !holds(low, ">=", limit);
  const isPast = !holds(high, ">=", limit);
  const judged: RatioLimit = {
    value,
    limit,
    verdict: verdictOf(isPast || isInDoubt, isPast),
    warnsOnly: minRatio === undefined,
    clause: `the ratio ${isPast ? "is" : "may be"} below ${limit}`,
  };
  return {
    metadata: { ratio: value, ratio_interval: interval, min_ratio: limit },
    remark: `, with a four-fifths ratio of ${figure(value)} (${figure(low)} to ${figure(high)})`,
    ratio: judged,
  };
}
