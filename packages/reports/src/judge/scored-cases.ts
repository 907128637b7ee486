import { usageFigure } from "@decguard/backends/internal";
import type { Decision } from "@decguard/contracts";
import { byPosition, itemAt, Labels, type PolicyTable } from "@decguard/contracts/internal";
import type { Scored, Scoring } from "@decguard/metrics/internal";
import { routeMatcher } from "@decguard/policy/internal";
import type { CaseResult } from "../documents/test-report.js";

export interface ScoredCase extends Scored {
  /** The position of the policy's route that the answer takes. */
  route?: number | undefined;
}

type Counting = { calibration_bins: number; confidence_threshold?: number | undefined };

/** A golden run is in memory anyway, so its percentiles and ranks are exact. */
export function scoringOfRun({ type, labels }: Pick<Decision, "type" | "labels">, evaluation: Counting): Scoring {
  return {
    type,
    labels: labels.length,
    bins: evaluation.calibration_bins,
    confidenceThreshold: evaluation.confidence_threshold ?? null,
    histograms: false,
  };
}

/** Returns the function that turns a case and its answer into a row of a scorecard. */
export function caseScorer(names: readonly string[], policy: PolicyTable | null): (row: CaseResult) => ScoredCase {
  const labels = new Labels(names);
  const match = policy && routeMatcher(policy.routes, names);
  return ({ expected, result }) => {
    const truth = expected === null ? undefined : labels.positionOf(expected);
    if (!result) return { selected: undefined, truth };
    const distribution = byPosition(result.probabilities, names);
    const selected = labels.positionOf(result.selected);
    const route = match?.(distribution, selected);
    const action = policy && route !== undefined ? itemAt(policy.routes, route).action : undefined;
    return {
      selected,
      confidence: result.confidence,
      distribution,
      truth,
      correct: truth === undefined ? undefined : truth === selected,
      latency: result.latency_ms ?? undefined,
      cost: usageFigure(result, "cost"),
      action,
      fallback: action === undefined ? undefined : action === "fallback",
      route,
    };
  };
}
