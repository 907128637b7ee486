import { DecGuardError } from "@decguard/contracts";
import { type Calibrations, calibrationOf, type LoadedContract } from "@decguard/contracts/internal";
import { CONFUSION, type Estimates, type Group } from "@decguard/metrics/internal";
import { counted } from "@decguard/metrics/internal/figures";
import {
  baselineOf,
  baselineOfRows,
  Drift,
  groupMetrics,
  historyOf,
  type ProductionContract,
  productionMetrics,
  requireCountedUnder,
  requireFewBadRecords,
  requireReadUnder,
  segmentDrifts,
  segmentKeysOf,
  summarise,
  verifyBaseline,
  verifyEvidence,
  withSegmentsOf,
} from "@decguard/production/internal";
import { contractInfo, envelope, judgedBy } from "../documents/envelope.js";
import type { ProductionEvidence, ProductionReport } from "../documents/production.js";
import type { TestReport } from "../documents/test-report.js";
import { standardsOf } from "../gates/basis.js";
import { calibrationName } from "../runs/calibration.js";
import { labelFigures } from "../runs/label-figures.js";
import { caseScorer } from "../runs/scored-cases.js";
import { underSelection } from "../runs/under-selection.js";
import { blindSpotsOf, changeChecks } from "./changes.js";
import { productionChecks } from "./gates.js";
import { withOutcomeChecks } from "./outcome-checks.js";
import { sampleOf } from "./outcome-doubts.js";
import { besideBaseline } from "./segments.js";
import { sourceChecks } from "./sources.js";

export function judgeProduction(evidence: ProductionEvidence): ProductionReport {
  const { check_version, partial, contract, evaluation, production, dataset, outcome_join, baseline, tallies } =
    evidence;
  if (!partial) requireBadRecordsAllowed(evidence);
  if (!partial && tallies.overall.counts.total === 0) {
    const leftOut = Object.entries(tallies.left_out).flatMap(([why, n]) =>
      n > 0 ? `${counted(n, "record")} ${why}` : [],
    );
    throw new DecGuardError(
      "data",
      `there is no record to check${leftOut.length > 0 ? `; left out: ${leftOut.join(", ")}` : ""}`,
    );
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
  const figures = ({ tally, ...group }: Group<Estimates>) => ({ ...group, metrics: groupMetrics(tally) });
  const card = summary.overall.outcomeCard;
  const metrics = productionMetrics(summary.overall);
  const byLabel = card.find(CONFUSION) && labelFigures(card, contract.labels);
  return {
    check_version,
    ...envelope(
      evidence,
      partial
        ? "partial"
        : [
            ...withOutcomeChecks(productionChecks(summary, drift, settings), evidence, summary.segments, compared),
            ...sourceChecks(evidence),
          ],
    ),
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

/** The same tallies under another contract's gates. */
export function productionUnder(
  evidence: ProductionEvidence,
  loaded: LoadedContract,
  name: string,
): ProductionEvidence {
  requireCountedUnder(evidence.tallies.settings, { ...loaded.contract, decision: loaded.decision }, name);
  requireReadUnder(evidence, loaded.contract.production, name);
  return { ...evidence, ...productionSettings(loaded), contract: judgedBy(evidence.contract, loaded) };
}

/**
 * An earlier report as a baseline. A test report's results are calibrated, selected and counted as today's contract
 * says, since that is how an application under this contract logs its records.
 */
export function baselineFrom(
  report: ProductionReport | TestReport,
  today: ProductionContract & Calibrations,
): Omit<NonNullable<ProductionReport["baseline"]>, "path"> {
  if ("check_version" in report) {
    const { bad_records } = report.dataset;
    const sample = report.outcome_join?.sample;
    const tallies = baselineOf(report.tallies, today.production.segments);
    return {
      kind: "production_report",
      tallies: {
        ...tallies,
        ...(sample && { sample: withSegmentsOf(sample, report.tallies.settings.segments, segmentKeysOf(tallies)) }),
      },
      ...(bad_records && { bad_records }),
    } as const;
  }
  const { decision, evaluation, production } = today;
  const { contract, results } = underSelection(report, {
    // A report of another decision is refused when it is compared, and may not be one that a threshold can cut.
    threshold: report.contract.type === "noul" ? decision.threshold : undefined,
    calibration: calibrationOf(today, calibrationName(report)),
  });
  const score = caseScorer(contract.labels, report.policy);
  const rows = results.map((result) => ({ ...score(result), metadata: result.metadata }));
  const answered = { ...contract, answers: report.backend.answers };
  return { kind: "test_report", tallies: baselineOfRows(rows, answered, evaluation, production.segments) } as const;
}
