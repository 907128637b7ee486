import type { Finding } from "@decguard/audit/internal";
import { recordedCode } from "@decguard/backends/internal";
import { isObject, itemAt, listOf } from "@decguard/contracts/internal";
import type { AuditReport } from "@decguard/judge/internal";
import { counted, figure, signed, whole } from "@decguard/metrics/internal/figures";
import { z } from "zod";
import { checksReason, checksSection, note, tableSection } from "../blocks.js";
import type { Section, ViewOptions } from "../outline.js";
import { joinedFact } from "../parts/joined-groups.js";

const MOST_COLUMNS = 8;

export function auditOutline(report: AuditReport, options: ViewOptions) {
  const { status, checks, dataset, task, labels, findings } = report;
  const { weight } = report.audit;
  const positive = task === "binary" ? `, with ${labels[0]} as the positive label` : "";
  return {
    status,
    subject: dataset.path,
    reason: checksReason(checks),
    facts: [
      `${counted(dataset.n_rows, "row")}; the task is ${task}${report.task_inferred ? " (inferred)" : ""}${positive}${weight ? `; means and rates are weighted by ${weight}` : ""}`,
      ...columnFacts(report),
      ...modelFact(report),
      ...joinedFact(joinedGroups(findings)),
    ],
    sections: {
      scores: scoresSection(findings),
      checks: checksSection(checks),
      groups: groupsSection(findings, labels, options),
    },
  };
}

function modelFact({ model }: AuditReport): string[] {
  const code = model && recordedCode(model.backend);
  return code ? [`${counted(model.calls, "call")} to the ${code.kind} ${code.value}, with seed ${model.seed}`] : [];
}

/** Which columns were read as what. */
function columnFacts({ audit, other_outputs: others }: AuditReport): string[] {
  const { target, prediction, champion, expected_loss, attributions, ignore } = audit;
  const truth =
    target === undefined ? "there is no target, so the checks that need one are skipped" : `the target is ${target}`;
  return [
    prediction === undefined ? truth : `the prediction is ${prediction}; ${truth}`,
    ...(champion ? [`the champion, which is the model in use, is ${champion}`] : []),
    ...(expected_loss ? [`the expected loss is ${expected_loss}`] : []),
    ...(attributions ? [`the contributions are the columns that begin with ${attributions}`] : []),
    ...(others ? [`taken for more of the model's output, and so for no features: ${listOf(others)}`] : []),
    ...(ignore?.length ? [`ignored: ${listOf(ignore)}`] : []),
  ];
}

/** The model's scores, which `performance_thresholds` measures whether or not it has a limit, and the champion's. */
function scoresSection(findings: readonly Finding[]) {
  const metadataOf = (name: string) => findings.find(({ check }) => check === name)?.metadata;
  const compared = metadataOf("challenger_performance");
  const metrics = compared?.metrics ?? metadataOf("performance_thresholds")?.metrics;
  const champion = compared?.champion_metrics;
  // These repeat another score, or are one label's.
  const left = ["error_rate", "precision", "recall"];
  const scores = Object.entries(isObject(metrics) ? metrics : {}).flatMap(([name, value]) =>
    typeof value === "number" && !left.includes(name)
      ? { name, value, before: isObject(champion) ? champion[name] : undefined }
      : [],
  );
  const besideChampion = (before: unknown, value: number) =>
    typeof before === "number" ? [figure(before), signed(value - before)] : [figure(null), ""];
  return tableSection("Scores", {
    head: isObject(champion) ? ["metric", "challenger", "champion", "change"] : ["metric", "value"],
    items: scores,
    row: ({ name, value, before }) => [
      name,
      figure(value),
      ...(isObject(champion) ? besideChampion(before, value) : []),
    ],
  });
}

const spelledGroup = z.object({ spellings: z.array(z.string()) });

/** The protected groups that join several spellings. */
export function joinedGroups(findings: readonly Finding[]) {
  return findings.flatMap(({ metadata: { attribute, groups } }) =>
    Object.entries(isObject(groups) ? groups : {}).flatMap(([value, figures]) => {
      const { data } = spelledGroup.safeParse(figures);
      return data ? { key: String(attribute), value, ...data } : [];
    }),
  );
}

/** The label that a finding's rates are about. A custom check may name it as `label`. */
export function labelAbout({ label, favourable }: Finding["metadata"]): string | undefined {
  if (label !== undefined) return String(label);
  return Array.isArray(favourable) ? favourable.join(" or ") : undefined;
}

/** Each finding reports its worst label, so a figure must say which, unless a binary task's are all about the same. */
export function mustNameLabels(findings: readonly Finding[], labels: readonly string[]): boolean {
  return labels.length > 2 || new Set(findings.flatMap(({ metadata }) => labelAbout(metadata) ?? [])).size > 1;
}

const isClear = ({ flag }: Finding) => flag === "OK" || flag === "NOT_APPLICABLE";

/** Definite risks, then uncertain ones, and then the rest. */
export function risksFirst(findings: readonly Finding[]): Finding[] {
  const rank = (finding: Finding) => (isClear(finding) ? 2 : Number(finding.flag === "UNCERTAIN"));
  return findings.toSorted((a, b) => rank(a) - rank(b));
}

/** A list this short is read whole, and is clearer in its own order. */
const FEW_GROUPS = 6;

/** Moves to the top the groups at the two ends of each gap that an attribute's findings call a risk or uncertain. */
export function atFaultFirst<Row>(
  rows: readonly Row[],
  groupOf: (row: Row) => string,
  findings: readonly Finding[],
  attribute: string,
): readonly Row[] {
  if (rows.length <= FEW_GROUPS) return rows;
  const own = risksFirst(findings).filter((finding) => finding.metadata.attribute === attribute && !isClear(finding));
  const ends = own.flatMap(endsOfGaps).flatMap((name) => rows.filter((row) => groupOf(row) === name));
  return [...new Set([...ends, ...rows])];
}

/** For each figure that a finding compares, the groups with the lowest and the highest. */
function endsOfGaps({ metadata: { groups } }: Finding): string[] {
  const figures = Object.entries(isObject(groups) ? groups : {}).flatMap(([group, own]) =>
    Object.entries(isObject(own) ? own : {}).flatMap(([name, value]) =>
      typeof value === "number" && name !== "n" && name !== "effective_n" ? { group, name, value } : [],
    ),
  );
  return [...new Set(figures.map(({ name }) => name))].flatMap((compared) => {
    const rising = figures.filter(({ name }) => name === compared).sort((a, b) => a.value - b.value);
    return [itemAt(rising, 0).group, itemAt(rising, rising.length - 1).group];
  });
}

/** The figures behind the fairness findings, gathered into one table for each attribute. */
export function groupsSection(
  findings: readonly Finding[],
  labels: readonly string[],
  { rows }: ViewOptions,
): Section[] {
  const namesLabels = mustNameLabels(findings, labels);
  // Attribute → group → column → figure.
  const tables = new Map<string, Map<string, Map<string, number>>>();
  for (const { metadata } of findings) {
    const { attribute, groups } = metadata;
    const label = namesLabels ? labelAbout(metadata) : undefined;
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
    const figures = [...new Set([...byGroup.values()].flatMap((cells) => [...cells.keys()]))];
    const columns = figures.slice(0, MOST_COLUMNS);
    const largest = [...byGroup].sort(([, a], [, b]) => (b.get("n") ?? 0) - (a.get("n") ?? 0));
    return tableSection(
      `Groups by ${attribute}`,
      {
        head: ["group", ...columns],
        items: atFaultFirst(largest, ([group]) => group, findings, attribute),
        row: ([group, cells]) => [
          group,
          ...columns.map((name) => (name === "n" ? whole(cells.get(name) ?? 0) : figure(cells.get(name)))),
        ],
        most: rows * 2,
      },
      figures.length > columns.length && note(`no room for ${listOf(figures.slice(MOST_COLUMNS))}`),
    );
  });
}
