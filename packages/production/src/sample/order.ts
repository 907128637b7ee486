import { itemAt } from "@decguard/contracts/internal/reading";
import { sumOf } from "@decguard/metrics/internal";
import { lottery } from "./lottery.js";

// A sample's rows are shuffled, so that the top of the file is as good a sample as the bottom. A sample that needs its
// weights is always shuffled by the same lottery, so its order gives it away when they have been renamed or deleted.

const weightedOrder = () => lottery("sample order", 0);

/** The ids at the top of a file that are enough to tell. */
export const IDS_TO_TELL_ORDER = 1000;

/** Ids in any other order get this far about once in a billion files. */
const STANDARD_DEVIATIONS = 6;

export function shuffled<Row extends { id: string; weight: number }>(rows: readonly Row[], seed: number): Row[] {
  const needsWeights = new Set(rows.map(({ weight }) => weight)).size > 1;
  const placeOf = needsWeights ? weightedOrder() : lottery("equal sample order", seed);
  return rows.toSorted((a, b) => placeOf(a.id) - placeOf(b.id));
}

/** Most steps must go the lottery's way, and not all, as the file may have been sorted by a segment or the outcome. */
export function areInWeightedOrder(ids: readonly string[]): boolean {
  const places = ids.map(weightedOrder());
  const steps = places.slice(1).map((place, before) => Math.sign(place - itemAt(places, before)));
  const byChance = STANDARD_DEVIATIONS * Math.sqrt((ids.length + 1) / 3);
  return sumOf(steps) >= Math.max(steps.length / 2, byChance);
}
