import { type Calibrations, calibrationOf } from "@decguard/contracts/internal";
import { CATALOGUE, CONFIDENCE } from "@decguard/metrics/internal";
import {
  baselineOf,
  baselineOfRows,
  type Drift,
  type ProductionContract,
  segmentKeysOf,
  unreadFiles,
  withSegmentsOf,
} from "@decguard/production/internal";
import type { ProductionReport } from "../documents/production.js";
import type { TestReport } from "../documents/test-report.js";
import { backendInContract } from "../runs/backend-name.js";
import { caveatsOf } from "../runs/provenance.js";
import { caseScorer } from "../runs/scored-cases.js";
import { underSelection } from "../runs/under-selection.js";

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
    const unread = unreadFiles(report.dataset);
    const sample = report.outcome_join?.sample;
    const tallies = baselineOf(report.tallies, today.production.segments);
    return {
      kind: "production_report",
      tallies: {
        ...tallies,
        ...(sample && { sample: withSegmentsOf(sample, report.tallies.settings.segments, segmentKeysOf(tallies)) }),
      },
      ...(unread.length > 0 && { unread_files: unread }),
      ...(bad_records && { bad_records }),
    };
  }
  const { decision, evaluation, production } = today;
  const { contract, results } = underSelection(report, {
    // A report of another decision is refused when it is compared, and may not be one that a threshold can cut.
    threshold: report.contract.type === "noul" ? decision.threshold : undefined,
    calibration: calibrationOf(today, backendInContract(report)),
  });
  const score = caseScorer(contract.labels, report.policy);
  const rows = results.map((result) => ({ ...score(result), metadata: result.metadata }));
  const answered = { ...contract, answers: report.backend.answers };
  const tallies = baselineOfRows(rows, answered, evaluation, production.segments);
  return { kind: "test_report", tallies, ...caveatsOf(report) };
}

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
