import { quote } from "@decguard/contracts/internal";
import type { LabelFigures } from "@decguard/judge/internal";
import { sumOf } from "@decguard/metrics/internal";
import { figure, whole } from "@decguard/metrics/internal/figures";
import { tableSection } from "../blocks.js";

export function labelsSection(labels: readonly string[], { per_label }: LabelFigures, most: number) {
  const weakest = labels
    .flatMap((label) => {
      const scores = per_label[label];
      return scores && scores.f1 !== null ? { ...scores, label, f1: scores.f1 } : [];
    })
    .sort((a, b) => a.f1 - b.f1 || b.support - a.support);
  return tableSection("Labels, weakest first", {
    head: ["label", "cases", "precision", "recall", "f1"],
    items: weakest,
    row: ({ label, support, precision, recall, f1 }) => [label, whole(support), ...[precision, recall, f1].map(figure)],
    most,
  });
}

export function confusionsSection({ confusion }: LabelFigures, most: number) {
  return tableSection("Top confusions", {
    head: ["expected", "answered", "cases"],
    items: confusion.filter((cell) => cell.expected !== cell.selected).sort((a, b) => b.count - a.count),
    row: ({ expected, selected, count }) => [expected, selected, whole(count)],
    most,
  });
}

/** What a model that ignores its input would score: accuracy means little without it. */
export function commonestLabelRemark({ per_label }: LabelFigures): string {
  const supports = Object.entries(per_label).map(([label, { support }]) => ({ label, support }));
  const total = sumOf(supports.map(({ support }) => support));
  const [commonest] = supports.sort((a, b) => b.support - a.support);
  return commonest && total > 0
    ? `always ${quote(commonest.label)} would give ${figure(commonest.support / total)}`
    : "";
}
