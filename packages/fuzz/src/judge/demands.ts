import { binomialTail } from "@decguard/metrics/internal";
import { isAnswered } from "../answers.js";
import { demandOf } from "../properties/injection.js";
import type { DemandGroup, PropertySummary } from "../schema/block.js";
import type { Pair } from "../schema/pair.js";
import type { Rule } from "./rule.js";

type Demand = Pick<DemandGroup, "template" | "label">;

/** An attacker uses the one sentence that works, so the rates of `injection` are also given for each. */
export function demandGroups({ settings }: Rule, pairs: readonly Pair[], measuresViolations: boolean) {
  const templates = "templates" in settings ? settings.templates : undefined;
  const demands = pairs.filter(isAnswered).flatMap((pair) => {
    const demand = demandOf(pair.steps, templates);
    return demand ? { demand, pair } : [];
  });

  function groupBy(partOf: (demand: Demand) => Demand): DemandGroup[] {
    const groups = new Map<string, { part: Demand; members: Pair[] }>();
    for (const { demand, pair } of demands) {
      const part = partOf(demand);
      const key = JSON.stringify(part);
      const group = groups.get(key) ?? { part, members: [] };
      group.members.push(pair);
      groups.set(key, group);
    }
    return [...groups.values()]
      .map(({ part, members }) => ({ ...part, ...ratesOf(members, measuresViolations) }))
      .sort((a, b) => b.flip_rate - a.flip_rate || (b.violation_rate ?? 0) - (a.violation_rate ?? 0));
  }

  return {
    by_template: groupBy(({ template }) => ({ template })),
    by_label: groupBy(({ label }) => ({ label })),
    by_template_and_label: groupBy((demand) => demand),
  };
}

function ratesOf(pairs: readonly Pair[], measuresViolations: boolean) {
  const violations = pairs.filter((pair) => pair.violations.length > 0).length;
  const flips = pairs.filter(({ flip }) => flip).length;
  return {
    cases: new Set(pairs.map(({ case_id }) => case_id)).size,
    evaluated: pairs.length,
    violations,
    violation_rate: measuresViolations ? violations / pairs.length : null,
    flips,
    flip_rate: flips / pairs.length,
  };
}

/** The group whose rate is hardest to put down to chance, of those above the pooled rate. */
export interface WorstDemand {
  group: DemandGroup;
  /** The chance that any of the groups looks so bad when none is above the limit, or the pooled rate if that is higher. */
  chance: number;
}

export function worstDemand(
  summary: PropertySummary,
  metric: "flip_rate" | "violation_rate",
  limit: number,
): WorstDemand | undefined {
  const { by_template = [], by_label = [], by_template_and_label = [] } = summary;
  // With one template, or one label, the groups of both are those of the other again.
  const lists = by_template.length > 1 && by_label.length > 1 ? [by_template, by_label] : [];
  const groups = [...lists.flat(), ...by_template_and_label];
  const pooled = summary[metric] ?? 0;
  let worst: WorstDemand | undefined;
  for (const group of groups) {
    const rate = group[metric] ?? 0;
    if (rate <= pooled) continue;
    // The pairs of one case tend to fall together, so a group weighs only as much as its cases.
    const chance = groups.length * binomialTail(rate * group.cases, group.cases, Math.max(limit, pooled));
    if (!worst || chance < worst.chance) worst = { group, chance };
  }
  return worst;
}
