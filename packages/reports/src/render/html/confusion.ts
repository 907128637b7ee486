import type { LabelFigures } from "../../documents/test-metrics.js";
import { whole } from "../../figures.js";
import type { Section } from "../outline.js";
import type { PageSection } from "./page.js";

const LARGEST_MATRIX = 10;

/** The whole matrix where it fits, and otherwise the outline's list of the top confusions. */
export function confusionSection(labels: string[], { confusion }: LabelFigures, listed: Section[]): PageSection[] {
  if (confusion.length === 0) return [];
  if (labels.length > LARGEST_MATRIX) {
    const lead = `The commonest mistakes among ${whole(labels.length)} labels.`;
    return listed.map((section) => ({ ...section, lead, half: true }));
  }
  const count = (expected: string, selected: string) =>
    confusion.find((cell) => cell.expected === expected && cell.selected === selected)?.count ?? 0;
  const counts = labels.map((expected) => labels.map((selected) => count(expected, selected)));
  const lead = "Rows are the expected label, and columns the answer.";
  return [{ title: "Confusion matrix", lead, half: true, blocks: [{ kind: "matrix", labels, counts }] }];
}

export function withLabelsLead(section: Section): PageSection {
  return { ...section, lead: "Precision is of the answers, and recall of the expected cases.", half: true };
}
