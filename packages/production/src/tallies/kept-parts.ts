import type { Production } from "@decguard/contracts/internal";
import {
  ACTION_OUTCOMES,
  ALWAYS_STORED,
  CATALOGUE,
  FEATURES,
  gatesIn,
  metricsIn,
  type Part,
  partsFor,
  SCORES,
  type Scoring,
} from "@decguard/metrics/internal";
import { SELECTED } from "./segment-tally.js";

/** The parts that each scorecard of a log keeps. Those of a group are among those of the whole. */
export interface KeptParts {
  overall: readonly Part[];
  segments: readonly Part[];
  windows: readonly Part[];
}

/** The gates that a contract sets, by name. Unlike parts, names can be posted to a worker. */
export interface GateNames {
  overall: string[];
  segments: string[];
}

/** The parts behind the gates on population stability. */
const SPREADS = new Map<string, Part>([
  ["max_score_psi", SCORES],
  ["max_feature_psi", FEATURES],
]);

type GateMaps = Pick<
  Production,
  "requirements" | "warnings" | "segment_requirements" | "segment_warnings" | "features"
>;

export function gateNamesOf(production: GateMaps): GateNames {
  return {
    // Features are tallied with no gate too, so that the report shows them and can serve as a baseline.
    overall: [
      ...Object.keys({ ...production.requirements, ...production.warnings }),
      ...(production.features?.length ? ["max_feature_psi"] : []),
    ],
    segments: Object.keys({ ...production.segment_requirements, ...production.segment_warnings }),
  };
}

/**
 * The whole log keeps every part that is cheap, and the costly ones that a gate reads. There can be thousands of
 * groups, so they keep only what every report has, and what a gate on segments reads.
 */
export function partsForGates(gates: GateNames, decision: Pick<Scoring, "type">): KeptParts {
  const readBy = (names: string[]) => {
    const gated = [...gatesIn("check"), ...gatesIn("drift")].filter(({ gate }) => names.includes(gate));
    const metrics = gated.map(({ metric }) => metric);
    // A limit on the ECE is held against that of P(positive) too.
    const parts = partsFor(metrics.includes(CATALOGUE.ece) ? [...metrics, CATALOGUE.positive_ece] : metrics, decision);
    return [...parts, ...names.flatMap((name) => SPREADS.get(name) ?? [])];
  };
  const cheap = everyPart(decision).overall.filter(({ costly }) => !costly);
  // A gated segment must be able to show that its outcomes favour some actions.
  const fairness = gates.segments.length > 0 ? [ACTION_OUTCOMES, ...partsFor([CATALOGUE.accept_rate], decision)] : [];
  const segments = [...ALWAYS_STORED, SELECTED, ...fairness, ...readBy(gates.segments)];
  return { overall: [...cheap, ...segments, ...readBy(gates.overall)], segments, windows: ALWAYS_STORED };
}

/** For adding up stored tallies: a merge then drops whatever one of them lacks. */
export function everyPart(decision: Pick<Scoring, "type">): KeptParts {
  const parts = [...ALWAYS_STORED, ...partsFor(metricsIn("check"), decision), ACTION_OUTCOMES, ...SPREADS.values()];
  return { overall: [...parts, SELECTED], segments: [...parts, SELECTED], windows: parts };
}
