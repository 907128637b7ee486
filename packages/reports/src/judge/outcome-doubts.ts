import { restoreScorecard } from "@decguard/metrics/internal";
import { SampleSummary, type Stratum, scoringOf, type Tallies, unfairnessOf } from "@decguard/production/internal";
import type { ProductionEvidence } from "../documents/production.js";
import { counted, figure, percent, whole } from "../figures.js";

type Evidence = Pick<ProductionEvidence, "tallies" | "outcome_join">;

/** Why figures that rest on outcomes may not hold for all the records. */
export interface Doubt {
  headline: string;
  detail: string;
}

export function sampleOf({ tallies, outcome_join: join }: Evidence): SampleSummary | undefined {
  return join?.sample && new SampleSummary(join.sample, tallies.overall.counts.total);
}

export function outcomeDoubt(evidence: Evidence): Doubt | undefined {
  const sample = sampleOf(evidence);
  return sample ? misfitOf(sample) : biasOf(evidence.tallies, "the outcomes");
}

function misfitOf({ isFromThese, sample, drawn, records }: SampleSummary): Doubt | undefined {
  if (isFromThese) return undefined;
  const missing = sample.size - drawn.length;
  const sizes = `its weights add up to ${whole(Math.round(sample.drawn_from))}, and the check counted ${counted(records, "record")}`;
  const found = missing > 0 ? `, which lack ${whole(missing)} of its ${counted(sample.size, "id")}` : "";
  const advice = "keep every row of one sample, and check the logs, --since and --until that it was drawn from";
  return { headline: "the sample does not stand for these records", detail: `${sizes}${found}; ${advice}` };
}

/** `whose` names the outcomes, as in `the baseline's outcomes`. */
export function biasOf(
  { overall, settings }: { overall: Tallies["overall"]; settings: Parameters<typeof scoringOf>[0] },
  whose: string,
): Doubt | undefined {
  const unfairness = unfairnessOf(restoreScorecard(overall, scoringOf(settings)));
  if (!unfairness) return undefined;
  const strata = [...unfairness.byConfidence, ...unfairness.byAction].map(describe).join("; ");
  return { headline: `${whose} are no fair sample`, detail: `${strata}; draw records to label with decguard sample` };
}

function describe({ name, records, labelled, right }: Stratum): string {
  const share = `${name}: ${percent(labelled / records)} of ${whole(records)} labelled`;
  return labelled === 0 ? share : `${share}, accuracy ${figure(right / labelled)}`;
}
