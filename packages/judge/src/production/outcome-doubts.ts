import { restoreScorecard, type Scorecard } from "@decguard/metrics/internal";
import { counted, figure, percent, whole } from "@decguard/metrics/internal/figures";
import { type Baseline, SampleSummary, type Stratum, scoringOf, unfairnessOf } from "@decguard/production/internal";
import type { ProductionEvidence } from "../documents/production.js";

const MOST_UNLABELLED = 0.1;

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
  return sample
    ? misfitOf(sample, "the sample does not stand for these records")
    : biasOf(evidence.tallies, "the outcomes");
}

export function baselineDoubt(baseline: Baseline): Doubt | undefined {
  if (!baseline.sample) return biasOf(baseline, "the baseline's outcomes");
  const sample = new SampleSummary(baseline.sample, baseline.overall.counts.total);
  const misfit = misfitOf(sample, "the baseline's sample does not stand for its records");
  const unlabelled = unlabelledIn(sample);
  return misfit ?? (unlabelled ? { headline: "the baseline's sample is unfinished", detail: unlabelled } : undefined);
}

/** Says how much of a sample is unlabelled, if that is too much. */
export function unlabelledIn({ drawn, labelled }: SampleSummary): string | undefined {
  const unlabelled = drawn.length - labelled;
  if (unlabelled <= MOST_UNLABELLED * drawn.length) return undefined;
  const share = percent(unlabelled / drawn.length);
  return `${whole(unlabelled)} of the sample's ${counted(drawn.length, "record")} (${share}) are still unlabelled`;
}

function misfitOf({ isFromThese, sample, drawn, records }: SampleSummary, headline: string): Doubt | undefined {
  if (isFromThese) return undefined;
  const missing = sample.size - drawn.length;
  const sizes = `its weights add up to ${whole(Math.round(sample.drawn_from))}, and the check counted ${counted(records, "record")}`;
  const found = missing > 0 ? `, which lack ${whole(missing)} of its ${counted(sample.size, "id")}` : "";
  const advice = "keep every row of one sample, and check the logs, --since and --until that it was drawn from";
  return { headline, detail: `${sizes}${found}; ${advice}` };
}

/** `whose` names the outcomes, as in `the baseline's outcomes`. */
export function biasOf({ overall, settings }: Baseline, whose: string): Doubt | undefined {
  return biasIn(restoreScorecard(overall, scoringOf(settings)), whose);
}

/** As `biasOf`, for a scorecard that is one `among` several which are looked at. */
export function biasIn(card: Scorecard, whose: string, among = 1): Doubt | undefined {
  const unfairness = unfairnessOf(card, among);
  if (!unfairness) return undefined;
  const strata = [...unfairness.byConfidence, ...unfairness.byAction].map(describe).join("; ");
  return { headline: `${whose} are no fair sample`, detail: `${strata}; draw records to label with decguard sample` };
}

function describe({ name, records, labelled, right }: Stratum): string {
  const share = `${name}: ${percent(labelled / records)} of ${whole(records)} labelled`;
  return labelled === 0 ? share : `${share}, accuracy ${figure(right / labelled)}`;
}
