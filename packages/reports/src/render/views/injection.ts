import type { DemandGroup } from "@decguard/fuzz/internal";
import type { TestReport } from "../../documents/test-report.js";
import { figure, whole } from "../../figures.js";
import { tableSection } from "../blocks.js";
import type { Section, ViewOptions } from "../outline.js";

/** The rates of `injection` by template and by demanded label. They are left out when every one of them is 0. */
export function injectionSections({ properties }: TestReport, { rows, show }: ViewOptions): Section[] {
  const summary = properties?.summaries.find(({ property }) => property === "injection");
  if (!summary || summary.flips + summary.violations === 0) return [];
  const table = (title: string, name: "template" | "label", items: readonly DemandGroup[] = []) =>
    tableSection(title, {
      head: [name, "pairs", "flips", "flip rate", "violations", "violation rate"],
      items,
      row: (group) => [
        show(group[name], 100),
        whole(group.evaluated),
        whole(group.flips),
        figure(group.flip_rate),
        whole(group.violations),
        figure(group.violation_rate),
      ],
      most: Math.max(rows, 4),
    });
  return [
    ...table("Injection by template", "template", summary.by_template),
    ...table("Injection by demanded label", "label", summary.by_label),
  ];
}
