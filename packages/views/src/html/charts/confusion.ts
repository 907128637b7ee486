import type { LabelFigures } from "@decguard/judge/internal";
import { whole } from "@decguard/metrics/internal/figures";
import type { TableSection } from "../../outline/outline.js";
import type { CaseLink, PageSection } from "../page.js";
import { linked } from "../sections/arrange.js";

const LARGEST_MATRIX = 10;

/** The whole matrix where it fits, and otherwise the outline's list of the confusions. */
export function confusionSection(
  labels: string[],
  { confusion }: LabelFigures,
  listed: TableSection<LabelFigures["confusion"][number]>[],
  linkTo?: (expected: string, selected: string) => CaseLink | undefined,
): PageSection[] {
  if (confusion.length === 0) return [];
  if (labels.length > LARGEST_MATRIX) {
    const lead = `The mistakes among ${whole(labels.length)} labels, the commonest first.${linkTo ? " A row leads to its cases." : ""}`;
    return listed.map((section) => ({
      ...linked(section, ({ expected, selected }) => ({ cases: linkTo?.(expected, selected) })),
      lead,
      half: true,
    }));
  }
  const count = (expected: string, selected: string) =>
    confusion.find((cell) => cell.expected === expected && cell.selected === selected)?.count ?? 0;
  const counts = labels.map((expected) => labels.map((selected) => count(expected, selected)));
  const links = labels.map((expected) => labels.map((selected) => linkTo?.(expected, selected)));
  const lead = `Rows are the expected label, and columns the answer.${linkTo ? " A cell leads to its cases." : ""}`;
  return [{ title: "Confusion matrix", lead, half: true, blocks: [{ kind: "matrix", labels, counts, links }] }];
}

export function withLabelsLead(section: PageSection): PageSection {
  return { ...section, lead: "Precision is of the answers, and recall of the expected cases.", half: true };
}
