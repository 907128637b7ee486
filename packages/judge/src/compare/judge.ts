import { givesAtLeast, valueFor } from "@decguard/contracts/internal";
import {
  type CascadeRow,
  type CompareEvidence,
  type CompareReport,
  type ModelRow,
  rowName,
} from "../documents/compare.js";
import { envelope } from "../documents/envelope.js";
import { compareChecks } from "./checks.js";
import { acceptFrom, isBetterOverall, rankModels } from "./rank-models.js";

export function judgeCompare(evidence: CompareEvidence): CompareReport {
  const { compare_version, ...rest } = evidence;
  const ranking = rankModels(evidence);
  const cascades = cascadeRows(evidence);
  const rivals = [...ranking.models, ...cascades].toSorted((a, b) => b.accepted - a.accepted);
  const found = {
    ...ranking,
    cascades: cascades.map((row) => ({ ...row, beaten_by: betterThan(row, rivals) })),
  };
  return {
    compare_version,
    ...envelope(evidence, compareChecks({ ...evidence, ...found })),
    ...found,
    ...rest,
  };
}

function cascadeRows({ runs, cases, cascade_searches }: CompareEvidence): CascadeRow[] {
  const backends = new Map(runs.map(({ name, source }) => [name, source.backend]));
  return cascade_searches.map(({ first, second, certified }): CascadeRow => {
    const accepted = certified?.accepted ?? 0;
    const hasConfidence = givesAtLeast(valueFor(backends, second), "confidence");
    return {
      first,
      second,
      first_threshold: certified?.first_threshold ?? null,
      second_threshold: certified && hasConfidence ? certified.second_threshold : null,
      coverage: accepted / cases.compared,
      fallback_rate: certified && certified.sent_on / cases.compared,
      cost_per_1000: certified?.cost_per_1000 ?? null,
      accepted,
      wrong: certified?.wrong ?? 0,
      beaten_by: null,
      policy: certified && {
        routes: [
          { when: { confidence_gte: certified.first_threshold }, action: "accept" },
          { action: "fallback", backend: second },
        ],
        after_fallback: acceptFrom(certified.second_threshold),
      },
    };
  });
}

function betterThan(cascade: CascadeRow, rivals: readonly (ModelRow | CascadeRow)[]): string | null {
  const { accepted, cost_per_1000: cost } = cascade;
  const better = rivals.find((rival) => {
    // Whatever the costs are, the first model alone is cheaper.
    if (cascade.policy && rowName(rival) === cascade.first && rival.accepted >= accepted) return true;
    if (cost === null || rival.cost_per_1000 === null) return false;
    return isBetterOverall([rival.accepted - accepted, cost - rival.cost_per_1000]);
  });
  return better ? rowName(better) : null;
}
