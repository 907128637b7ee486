import { gatesIn, type Use } from "@decguard/metrics/internal";
import { ANSWER_FORMS, type AnswerForm, type Answering, answerShortfall } from "../decision/answer-form.js";
import { defaultAuditThreshold, type Selection } from "../decision/decision.js";
import type { Issue } from "../messages/issues.js";
import type { AuditSettings } from "../schema/audit.js";
import type { ParsedContract } from "../schema/contract.js";
import type { PolicyTable } from "../schema/policy.js";
import type { ProductionGates } from "../schema/production.js";
import type { PropertySettings } from "../schema/properties.js";
import type { RegressionGates } from "../schema/regression.js";
import { gateMaps } from "./gate-rules.js";

// How much of an answer each part of a contract takes. What is not listed works with the selected label alone.

type GateUse = Exclude<Use, "audit">;

/** The gates that are not in the catalogue. */
const OWN_GATES: Partial<Record<GateUse, Partial<Record<string, AnswerForm>>>> = {
  diff: {
    max_mean_tv_distance: "distribution",
    max_mean_confidence_shift: "confidence",
  } satisfies { [Gate in keyof RegressionGates]: AnswerForm },
  drift: {
    max_confidence_tv_distance: "confidence",
    max_score_psi: "confidence",
    min_estimated_accuracy: "confidence",
  } satisfies { [Gate in keyof ProductionGates]: AnswerForm },
};

const PROPERTY_LIMITS = new Map<string, AnswerForm>([
  ["max_confidence_delta", "confidence"],
  ["max_tv_distance", "distribution"],
  ["max_js_divergence", "distribution"],
  ["max_abs_delta", "distribution"],
  ["max_level_decrease", "distribution"],
  ["max_target_gain", "distribution"],
]);

const ROUTE_CONDITIONS = [
  ["confidence_gte", "confidence"],
  ["margin_gte", "distribution"],
  ["probability_gte", "distribution"],
] as const;

export function answerNeededByGate(gate: string, use: GateUse): AnswerForm | undefined {
  return OWN_GATES[use]?.[gate] ?? gatesIn(use).find((known) => known.gate === gate)?.metric.needs.answer;
}

/** The gates of one command that need more than `source` gives. `name` is what messages call the source. */
export function* gatesBeyond(contract: ParsedContract, use: GateUse, source: Answering, name: string): Iterable<Issue> {
  for (const { path, limits, uses } of gateMaps(contract)) {
    for (const [gate, limit] of uses.includes(use) ? Object.entries(limits) : []) {
      const message = limit !== undefined && answerShortfall(answerNeededByGate(gate, use), source, name);
      if (message) yield { path: [...path, gate], message };
    }
  }
}

/** As `gatesBeyond`, for the limits of one property. Paths start at its settings. */
export function limitsBeyond(settings: PropertySettings, source: Answering, name: string): Issue[] {
  return Object.entries(settings).flatMap(([limit, threshold]) => {
    const message = threshold !== undefined && answerShortfall(PROPERTY_LIMITS.get(limit), source, name);
    return message ? { path: [limit], message } : [];
  });
}

/** As `gatesBeyond`, for the conditions of a policy's routes. */
export function routesBeyond(policy: PolicyTable | null | undefined, source: Answering, name: string): Issue[] {
  return (policy?.routes ?? []).flatMap(({ when }, route) =>
    ROUTE_CONDITIONS.flatMap(([condition, needed]) => {
      const message = when?.[condition] !== undefined && answerShortfall(needed, source, name);
      return message ? { path: ["policy", "routes", route, "when", condition], message } : [];
    }),
  );
}

/** A threshold cuts P(positive) and a calibration mends a distribution. A model that selects its own label gives neither. */
export function thresholdsBeyond(
  decision: Selection,
  audit: AuditSettings | null | undefined,
  source: Answering,
  name: string,
): Issue[] {
  const message = answerShortfall("distribution", source, name);
  if (!message) return [];
  const paths = [
    decision.threshold !== undefined && ["decision", "threshold"],
    decision.calibration && ["calibration"],
    audit && audit.threshold !== defaultAuditThreshold(decision, audit.positive) && ["audit", "threshold"],
  ];
  return paths.flatMap((path) => (path ? { path, message } : []));
}

/** The least form of answer that every route can be tried on. */
export function answerNeededByPolicy(policy: PolicyTable): AnswerForm {
  return ANSWER_FORMS.find((answers) => routesBeyond(policy, { answers }, "it").length === 0) ?? "distribution";
}
