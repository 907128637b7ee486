import type { TestReport } from "../../documents/test-report.js";
import { figure, whole } from "../../figures.js";
import { note, tableSection } from "../blocks.js";
import type { PageSection } from "./page.js";

const LARGEST_MATRIX = 10;
const ROWS = 10;

export function confusionSection({ contract: { labels }, metrics }: TestReport): PageSection[] {
  const { confusion } = metrics.classification;
  if (confusion.length === 0) return [];
  if (labels.length <= LARGEST_MATRIX) {
    const count = (expected: string, selected: string) =>
      confusion.find((cell) => cell.expected === expected && cell.selected === selected)?.count ?? 0;
    const counts = labels.map((expected) => labels.map((selected) => count(expected, selected)));
    const lead = "Rows are the expected label, and columns the answer.";
    return [{ title: "Confusion matrix", lead, half: true, blocks: [{ kind: "matrix", labels, counts }] }];
  }
  const mistakes = confusion.filter((cell) => cell.expected !== cell.selected).sort((a, b) => b.count - a.count);
  const sections = tableSection(
    "Top confusions",
    {
      head: ["expected", "answered", "cases"],
      items: mistakes,
      row: ({ expected, selected, count }) => [expected, selected, whole(count)],
      most: ROWS,
    },
    mistakes.length === 0 && note("No answer was wrong."),
  );
  const lead = `The commonest mistakes among ${whole(labels.length)} labels.`;
  return sections.map((section) => ({ ...section, lead, half: true }));
}

export function labelsSection({ contract, metrics }: TestReport): PageSection[] {
  const weakest = contract.labels
    .flatMap((label) => {
      const scores = metrics.classification.per_label[label];
      return scores && scores.f1 !== null ? { ...scores, label, f1: scores.f1 } : [];
    })
    .sort((a, b) => a.f1 - b.f1 || b.support - a.support);
  const sections = tableSection("Labels, weakest first", {
    head: ["label", "cases", "precision", "recall", "f1"],
    items: weakest,
    row: ({ label, support, precision, recall, f1 }) => [label, whole(support), ...[precision, recall, f1].map(figure)],
    most: ROWS,
  });
  const lead = "Precision is of the answers, and recall of the expected cases.";
  return sections.map((section) => ({ ...section, lead, half: true }));
}
