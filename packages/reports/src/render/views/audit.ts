import type { Finding } from "@decguard/audit/internal";
import { isObject } from "@decguard/contracts/internal";
import type { AuditReport } from "../../documents/audit.js";
import { counted, figure, whole } from "../../figures.js";
import { checksReason, checksSection, section, table } from "../blocks.js";
import type { Outline, Section, ViewOptions } from "../outline.js";

export function auditView(report: AuditReport, options: ViewOptions): Outline {
  const { status, checks, dataset, task, labels, findings } = report;
  const positive = task === "binary" ? `, with ${labels[0]} as the positive label` : "";
  return {
    status,
    subject: dataset.path,
    reason: checksReason(checks),
    facts: [
      `${counted(dataset.n_rows, "row")}; the task is ${task}${report.task_inferred ? " (inferred)" : ""}${positive}`,
    ],
    sections: [...checksSection(checks), ...groupsSection(findings, options)],
  };
}

/** The figures behind the fairness findings, gathered into one table for each attribute. */
export function groupsSection(findings: readonly Finding[], { rows }: ViewOptions): Section[] {
  const tables = new Map<string, Map<string, Map<string, number>>>();
  for (const { metadata } of findings) {
    const { attribute, label, groups } = metadata;
    if (typeof attribute !== "string" || !isObject(groups)) continue;
    const title = `Groups by ${attribute}`;
    const byGroup = tables.get(title) ?? new Map<string, Map<string, number>>();
    tables.set(title, byGroup);
    for (const [group, figures] of Object.entries(groups)) {
      const cells = byGroup.get(group) ?? new Map<string, number>();
      byGroup.set(group, cells);
      for (const [name, value] of isObject(figures) ? Object.entries(figures) : []) {
        if (typeof value === "number")
          cells.set(name === "n" || label === undefined ? name : `${name}[${label}]`, value);
      }
    }
  }
  return [...tables].flatMap(([title, byGroup]) => {
    const columns = [...new Set([...byGroup.values()].flatMap((cells) => [...cells.keys()]))].slice(0, 8);
    const largest = [...byGroup].sort(([, a], [, b]) => (b.get("n") ?? 0) - (a.get("n") ?? 0));
    const row = ([group, cells]: (typeof largest)[number]) => [
      group,
      ...columns.map((name) => (name === "n" ? whole(cells.get(name) ?? 0) : figure(cells.get(name)))),
    ];
    return section(title, table(["group", ...columns], largest, row, rows * 2));
  });
}
