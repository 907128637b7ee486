import type { PairGroup, PropertySummary } from "@decguard/fuzz/internal";
import type { TestReport } from "@decguard/judge/internal";
import { figure, whole } from "@decguard/metrics/internal/figures";
import { tableSection } from "../blocks.js";
import type { Section, ViewOptions } from "../outline.js";

/** The rates of properties by group. A property's are left out when every one of them is 0. */
export function breakdownSections({ properties }: TestReport, { rows, show }: ViewOptions): Section[] {
  const table = (title: string, name: "template" | "label" | "field" | "terms", items: readonly PairGroup[] = []) =>
    tableSection(title, {
      head: [name, "pairs", "flips", "flip rate", "violations", "violation rate"],
      items,
      row: (group) => [
        show([group[name]].flat().join(", "), 100),
        whole(group.evaluated),
        whole(group.flips),
        figure(group.flip_rate),
        whole(group.violations),
        figure(group.violation_rate),
      ],
      most: Math.max(rows, 4),
    });
  const tablesOf = (summary: PropertySummary) => [
    ...table("Counterfactual by field", "field", summary.by_field),
    ...table("Counterfactual by terms", "terms", summary.by_terms),
    ...table("Injection by template", "template", summary.by_template),
    ...table("Injection by demanded label", "label", summary.by_label),
  ];
  return (properties?.summaries ?? []).filter(({ flips, violations }) => flips + violations > 0).flatMap(tablesOf);
}
