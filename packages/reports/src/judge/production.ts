import { DecGuardError } from "@decguard/contracts";
import type { LoadedContract } from "@decguard/contracts/internal";
import { byPosition } from "@decguard/contracts/internal";
import {
  baselineOf,
  baselineOfResults,
  driftOf,
  requireCountedUnder,
  summarise,
  verifyBaseline,
  verifyEvidence,
} from "@decguard/production/internal";
import { contractInfo, envelope } from "../documents/envelope.js";
import type { ProductionEvidence, ProductionReport } from "../documents/production.js";
import type { TestReport } from "../documents/test-report.js";
import { counted } from "../figures.js";
import { productionChecks } from "../gates/production.js";
import { positionsIn } from "./measure.js";

export function judgeProduction(evidence: ProductionEvidence): ProductionReport {
  const { check_version, partial, contract, evaluation, production, dataset, outcome_join, baseline, tallies } =
    evidence;
  if (!partial && tallies.overall.counts.total === 0) {
    const leftOut = Object.entries(tallies.left_out).flatMap(([why, n]) =>
      n > 0 ? `${counted(n, "record")} ${why}` : [],
    );
    throw new DecGuardError(
      "data",
      `there is no record to check${leftOut.length > 0 ? `; left out: ${leftOut.join(", ")}` : ""}`,
    );
  }
  const level = evaluation.confidence_level;
  const summary = summarise(tallies, level);
  const drift = baseline && driftOf(tallies, baseline.tallies, level, baseline.path ?? undefined);
  const checks = partial ? "partial" : productionChecks(summary, drift, production, evaluation.on_uncertain);
  const { metrics, segments, windows } = summary;
  return {
    check_version,
    ...envelope(evidence, checks),
    ...{ partial, contract, evaluation, production, dataset, outcome_join },
    ...{ metrics, drift, segments, windows, baseline, tallies },
  };
}

/** Throws unless stored tallies agree with themselves and with the settings beside them. */
export function verifyTallies(evidence: ProductionEvidence, name: string): void {
  verifyEvidence(evidence, name);
  requireCountedUnder(evidence.tallies.settings, { ...evidence, decision: evidence.contract }, name);
  if (evidence.baseline) verifyBaseline(evidence.baseline.tallies, name, "baseline.tallies");
}

/** What a production report keeps of its contract. */
export function productionSettings(loaded: LoadedContract) {
  const { evaluation, production } = loaded.contract;
  return { contract: contractInfo(loaded), evaluation, production };
}

/** The same tallies under another contract's gates. */
export function productionUnder(
  evidence: ProductionEvidence,
  loaded: LoadedContract,
  name: string,
): ProductionEvidence {
  requireCountedUnder(evidence.tallies.settings, { ...loaded.contract, decision: loaded.decision }, name);
  return { ...evidence, ...productionSettings(loaded) };
}

/** An earlier report as a baseline. A test report's results are counted in today's `bins`. */
export function baselineFrom(report: ProductionReport | TestReport, bins: number) {
  if ("check_version" in report) return { kind: "production_report", tallies: baselineOf(report.tallies) } as const;
  const { labels } = report.contract;
  const positionOf = positionsIn(labels);
  const results = report.results.flatMap(({ result, expected }) =>
    result
      ? {
          distribution: byPosition(result.probabilities, labels),
          selected: positionOf(result.selected),
          expected: expected === null ? null : positionOf(expected),
          latencyMs: result.latency_ms,
        }
      : [],
  );
  return { kind: "test_report", tallies: baselineOfResults(results, report.contract, bins) } as const;
}
