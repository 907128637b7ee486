import type { Finding } from "@decguard/audit/internal";
import { isObject } from "@decguard/contracts/internal";
import type { AuditReport } from "../../documents/audit.js";
import { counted, figure, whole } from "../../figures.js";
import { checksReason, checksSection, tableSection } from "../blocks.js";
import type { Section, ViewOptions } from "../outline.js";

const MOST_COLUMNS = 8;

export function auditView(report: AuditReport, options: ViewOptions) {
  const { status, checks, dataset, task, labels, findings } = report;
  const positive = task === "binary" ? `, with ${labels[0]} as the positive label` : "";
  return {
    status,
    subject: dataset.path,
    reason: checksReason(checks),
    facts: [
      `${counted(dataset.n_rows, "row")}; the task is ${task}${report.task_inferred ? " (inferred)" : ""}${positive}`,
    ],
    sections: {
      checks: checksSection(checks),
      groups: groupsSection(findings, options),
    },
  };
}

/** The figures behind the fairness findings, gathered into one table for each attribute. */
export function groupsSection(findings: readonly Finding[], { rows }: ViewOptions): Section[] {
  // Attribute → group → column → figure.
  const tables = new Map<string, Map<string, Map<string, number>>>();
  for (const { metadata } of findings) {
    const { attribute, label, groups } = metadata;
    if (typeof attribute !== "string" || !isObject(groups)) continue;
    const byGroup = tables.get(attribute) ?? new Map<string, Map<string, number>>();
    tables.set(attribute, byGroup);
    for (const [group, figures] of Object.entries(groups)) {
      const cells = byGroup.get(group) ?? new Map<string, number>();
      byGroup.set(group, cells);
      for (const [name, value] of isObject(figures) ? Object.entries(figures) : []) {
        if (typeof value === "number")
          cells.set(name === "n" || label === undefined ? name : `${name}[${label}]`, value);
      }
    }
  }
  return [...tables].flatMap(([attribute, byGroup]) => {
    const columns = [...new Set([...byGroup.values()].flatMap((cells) => [...cells.keys()]))].slice(0, MOST_COLUMNS);
    const largest = [...byGroup].sort(([, a], [, b]) => (b.get("n") ?? 0) - (a.get("n") ?? 0));
    return tableSection(`Groups by ${attribute}`, {
      head: ["group", ...columns],
      items: largest,
      row: ([group, cells]) => [
        group,
        ...columns.map((name) => (name === "n" ? whole(cells.get(name) ?? 0) : figure(cells.get(name)))),
      ],
      most: rows * 2,
    });
  });
}
