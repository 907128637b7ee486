import type { Finding } from "@decguard/audit/internal";
import { isObject, itemAt, listOf } from "@decguard/contracts/internal";
import { figure, whole } from "@decguard/metrics/internal/figures";
import { z } from "zod";
import { note, tableSection } from "../blocks.js";
import type { Section, ViewOptions } from "../outline.js";

const MOST_COLUMNS = 8;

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

export const isClear = ({ flag }: Finding) => flag === "OK" || flag === "NOT_APPLICABLE";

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
