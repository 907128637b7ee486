import { gatesIn, type Needs, type Use } from "@decguard/metrics/internal";
import type { Decision } from "../decision/decision.js";
import type { Issue, Path } from "../messages/issues.js";
import type { ParsedContract } from "../schema/contract.js";

/** What a rule looks at. */
export interface Subject {
  contract: ParsedContract;
  decision: Decision;
  /** Whether the schema refused what was written at this path, so that a rule should not call it missing. */
  refused(...path: Path): boolean;
}

interface GateMap {
  path: Path;
  limits: Readonly<Record<string, unknown>>;
  /** Where its gates come from in the catalogue. */
  uses: Exclude<Use, "audit">[];
  /** For gates on each segment: the keys that make segments, and the setting that holds them. */
  segments?: { keys: readonly string[]; setting: string[]; only?: string };
}

/** Every place where a contract sets gates. */
export function* gateMaps(contract: ParsedContract): Iterable<GateMap> {
  const { evaluation, regression, production } = contract;
  const diffSegments = {
    keys: [...regression.segment_by, ...evaluation.segment_by],
    setting: ["regression", "segment_by"],
    only: "max_segment_accuracy_drop",
  };
  yield { path: ["regression"], limits: regression, uses: ["diff"], segments: diffSegments };
  yield { path: ["regression", "warnings"], limits: regression.warnings, uses: ["diff"], segments: diffSegments };

  const testSegments = { keys: evaluation.segment_by, setting: ["evaluation", "segment_by"] };
  for (const level of ["requirements", "warnings"] as const) {
    const bySegment = `segment_${level}` as const;
    const segments = { ...testSegments, only: "min_segment_accuracy" };
    yield { path: [level], limits: contract[level], uses: ["test"], segments };
    yield { path: [bySegment], limits: contract[bySegment], uses: ["test"], segments: testSegments };
    yield { path: ["production", level], limits: production[level], uses: ["check", "drift"] };
    // The Python DecGuard takes these with no segment key, and fails them when they are checked.
    yield { path: ["production", bySegment], limits: production[bySegment], uses: ["check", "drift"] };
  }
}

/** A gate that no run of this contract could compute is refused before anything is paid for. */
export function* gatesCanBeComputed(subject: Subject): Iterable<Issue> {
  for (const { path, limits, uses, segments } of gateMaps(subject.contract)) {
    const needs = new Map(uses.flatMap(gatesIn).map(({ gate, metric }) => [gate, metric.needs]));
    const noSegments = segments?.keys.length === 0 && !subject.refused(...segments.setting);
    for (const gate of Object.keys(limits)) {
      const message =
        noSegments && (segments.only ?? gate) === gate
          ? `needs ${segments.setting.join(".")}`
          : unmetNeed(needs.get(gate), subject, uses.includes("check"));
      if (message) yield { path: [...path, gate], message };
      if (gate === "max_feature_psi" && lacksFeatures(subject)) {
        yield { path: [...path, gate], message: "needs production.features" };
      }
    }
  }
}

function lacksFeatures({ contract, refused }: Subject): boolean {
  return !contract.production.features?.length && !refused("production", "features");
}

function unmetNeed(
  needs: Needs | undefined,
  { contract, decision, refused }: Subject,
  inLog: boolean,
): string | undefined {
  if (needs?.type !== undefined && needs.type !== decision.type) return `is for ${needs.type} decisions only`;
  if (needs?.setting === "confidence_threshold") {
    const isSet =
      contract.evaluation.confidence_threshold !== undefined || refused("evaluation", "confidence_threshold");
    return isSet ? undefined : "needs evaluation.confidence_threshold";
  }
  if (needs?.setting === undefined || inLog || refused("policy")) return undefined;
  if (needs.setting === "policy") return contract.policy ? undefined : "needs a policy";
  const accepts = contract.policy?.routes.some(({ action }) => action === "accept");
  return accepts ? undefined : "needs a policy with an accept route";
}
