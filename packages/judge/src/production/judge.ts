import { DecGuardError } from "@decguard/contracts";
import type { LoadedContract } from "@decguard/contracts/internal";
import { CONFUSION, type Estimates, type Group } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import {
  Drift,
  groupMetrics,
  historyOf,
  productionMetrics,
  requireCountedUnder,
  requireFewBadRecords,
  segmentDrifts,
  summarise,
  verifyBaseline,
  verifyEvidence,
} from "@decguard/production/internal";
import { contractInfo, envelope } from "../documents/envelope.js";
import type { ProductionEvidence, ProductionReport } from "../documents/production.js";
import { standardsOf } from "../gates/basis.js";
import { labelFigures } from "../runs/label-figures.js";
import { besideBaseline } from "./baseline.js";
import { blindSpotsOf, changeChecks } from "./changes.js";
import { productionChecks } from "./gates.js";
import { withOutcomeChecks } from "./outcome-checks.js";
import { sampleOf } from "./outcome-doubts.js";
import { sourceChecks } from "./sources.js";

export function judgeProduction(evidence: ProductionEvidence): ProductionReport {
  const { check_version, partial, contract, evaluation, production, dataset, outcome_join, baseline, tallies } =
    evidence;
  if (!partial) {
    requireBadRecordsAllowed(evidence);
    requireAnyRecord(evidence);
  }
  const unweighted = summarise(tallies, evaluation.confidence_level);
  const sample = sampleOf(evidence);
  const summary = sample?.weigh(unweighted, tallies.settings.segments) ?? unweighted;
  const drift = baseline && new Drift(tallies, summary.overall, baseline.tallies, baseline.path ?? undefined);
  const compared = baseline && segmentDrifts(tallies, summary, baseline.tallies);
  const isWeighted = sample !== undefined;
  const history = historyOf(tallies, { isWeighted, isPart: partial });
  const blindSpots = partial ? [] : blindSpotsOf(tallies, history, isWeighted);
  const settings = {
    labels: contract.labels,
    production,
    standards: standardsOf(evaluation, "record"),
    unplaced: tallies.left_out.no_timestamp,
    compared,
    changeChecks: changeChecks(production.on_change, history.changes, blindSpots),
  };
  const checks = () => [
    ...withOutcomeChecks(productionChecks(summary, drift, settings), evidence, summary.segments, compared),
    ...sourceChecks(evidence),
  ];
  const figures = ({ tally, ...group }: Group<Estimates>) => ({ ...group, metrics: groupMetrics(tally) });
  const card = summary.overall.outcomeCard;
  const metrics = productionMetrics(summary.overall);
  const byLabel = card.find(CONFUSION) && labelFigures(card, contract.labels);
  return {
    check_version,
    ...envelope(evidence, partial ? "partial" : checks()),
    partial,
    contract,
    evaluation,
    production,
    ...(evidence.calibration && { calibration: evidence.calibration }),
    dataset,
    outcome_join,
    metrics: { ...metrics, classification: { ...metrics.classification, ...byLabel } },
    drift: drift?.toJSON() ?? null,
    changes: history.changes,
    gaps: history.gaps,
    unwatched: tallies.settings.window === null ? [] : blindSpots.map(({ message }) => message),
    new_segments: compared?.added ?? [],
    gone_segments: compared?.gone ?? [],
    segments: summary.segments.map((group) => ({
      ...figures(group),
      ...besideBaseline(compared?.drifts.get(group.tally)),
    })),
    windows: summary.windows.map(figures),
    baseline,
    tallies,
  };
}

function requireAnyRecord({ tallies }: ProductionEvidence): void {
  if (tallies.overall.counts.total > 0) return;
  const leftOut = Object.entries(tallies.left_out).flatMap(([why, n]) =>
    n > 0 ? `${counted(n, "record")} ${why}` : [],
  );
  const reasons = leftOut.length > 0 ? `; left out: ${leftOut.join(", ")}` : "";
  throw new DecGuardError("data", `there is no record to check${reasons}`);
}

/** A report that serves as the baseline has met the limit of its own contract. */
function requireBadRecordsAllowed({ production, dataset, tallies, baseline }: ProductionEvidence): void {
  const limit = production.max_bad_record_rate;
  requireFewBadRecords(dataset.bad_records, tallies.overall.counts.total, limit);
  if (baseline?.kind !== "records") return;
  requireFewBadRecords(baseline.bad_records, baseline.tallies.overall.counts.total, limit, "baseline records");
}

/** Throws unless stored tallies agree with themselves and with the settings beside them. */
export function verifyTallies(evidence: ProductionEvidence, name: string): void {
  verifyEvidence(evidence, name);
  requireCountedUnder(evidence.tallies.settings, { ...evidence, decision: evidence.contract }, name);
  if (evidence.baseline) verifyBaseline(evidence.baseline.tallies, name, "baseline.tallies");
}

/** What a production report keeps of its contract. */
export function productionSettings(loaded: LoadedContract) {
  const { evaluation, production, calibration } = loaded.contract;
  return { contract: contractInfo(loaded), evaluation, production, calibration };
}
