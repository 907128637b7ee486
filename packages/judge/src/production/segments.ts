import { CATALOGUE, CONFIDENCE } from "@decguard/metrics/internal";
import type { Drift } from "@decguard/production/internal";
import type { ProductionReport } from "../documents/production.js";

type Compared = Pick<ProductionReport["segments"][number], "baseline" | "drift">;

/** What a report holds of a segment's baseline, if it has one. */
export function besideBaseline(drift: Drift | undefined): Compared {
  if (!drift) return {};
  const { past } = drift;
  const baseline = {
    records: past.rows,
    accuracy: past.of(CATALOGUE.accuracy).value,
    mean_confidence: past.card.tally(CONFIDENCE).amounts.mean,
  };
  return { baseline, drift: drift.toJSON() };
}
