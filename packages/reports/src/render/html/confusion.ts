import type { TestReport } from "../../documents/test-report.js";
import { figure, whole } from "../../figures.js";
import { note, table } from "../blocks.js";
import type { PageSection } from "./page.js";

const LARGEST_MATRIX = 10;
const ROWS = 10;

export function confusionSection({ contract: { labels }, metrics }: TestReport): PageSection {
  const { confusion } = metrics.classification;
  if (labels.length <= LARGEST_MATRIX) {
    const count = (expected: string, selected: string) =>
      confusion.find((cell) => cell.expected === expected && cell.selected === selected)?.count ?? 0;
    const counts = labels.map((expected) => labels.map((selected) => count(expected, selected)));
    return {
      title: "Confusion matrix",
      lead: "Rows are the expected label, and columns the answer.",
      half: true,
      blocks: confusion.length > 0 ? [{ kind: "matrix", labels, counts }] : [],
    };
  }
  const mistakes = confusion.filter((cell) => cell.expected !== cell.selected).sort((a, b) => b.count - a.count);
  const top = table(["expected", "answered", "cases"], mistakes, (c) => [c.expected, c.selected, whole(c.count)], ROWS);
  return {
    title: "Top confusions",
    lead: `The commonest mistakes among ${whole(labels.length)} labels.`,
    half: true,
    blocks: confusion.length > 0 ? [top || note("No answer was wrong.")] : [],
  };
}

export function labelsSection({ contract, metrics }: TestReport): PageSection {
  const weakest = contract.labels
    .flatMap((label) => {
      const scores = metrics.classification.per_label[label];
      return scores && scores.f1 !== null ? { label, ...scores } : [];
    })
    .sort((a, b) => (a.f1 ?? 0) - (b.f1 ?? 0) || b.support - a.support);
  const rows = table(
    ["label", "cases", "precision", "recall", "f1"],
    weakest,
    ({ label, support, precision, recall, f1 }) => [label, whole(support), ...[precision, recall, f1].map(figure)],
    ROWS,
  );
  return {
    title: "Labels, weakest first",
    lead: "Precision is of the answers, and recall of the expected cases.",
    half: true,
    blocks: rows ? [rows] : [],
  };
}
