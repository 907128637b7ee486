import { itemAt } from "@decguard/contracts/internal";
import { CATALOGUE, CONFUSION, f1Of, metricValue, type Scorecard } from "@decguard/metrics/internal";
import type { LabelFigures } from "../documents/test-metrics.js";

/** Each label's scores and the confusion matrix, by name. Counts that a weighted sample estimates are rounded. */
export function labelFigures(card: Scorecard, labels: readonly string[]): LabelFigures {
  const confusion = card.tally(CONFUSION);
  const scores = labels.map((label, position) => {
    const margin = confusion.margin(position);
    const figures = {
      precision: metricValue(CATALOGUE.precision, card, position),
      recall: metricValue(CATALOGUE.recall, card, position),
      f1: f1Of(margin),
      support: Math.round(margin.support),
    };
    return [label, figures] as const;
  });
  return {
    per_label: Object.fromEntries(scores),
    confusion: confusion.cells().map(({ expected, selected, count }) => ({
      expected: itemAt(labels, expected),
      selected: itemAt(labels, selected),
      count: Math.round(count),
    })),
  };
}
