import { byPosition, itemAt, Labels } from "@decguard/contracts/internal";
import { type Part, Scorecard, type Scored } from "@decguard/metrics/internal";
import { selectLabel } from "@decguard/policy/internal";
import type { CheckContext } from "../context/context.js";

const CALIBRATION_BINS = 10;

/** Which label counts as a row's answer: the prediction, or the likeliest one wherever a threshold put that. */
type Answer = "predicted" | "likeliest";

/** The scorecard of some rows of a classifier's table. */
export function scorecardOf(
  context: CheckContext,
  rows: Iterable<number>,
  parts: readonly Part[],
  answer: Answer = "predicted",
): Scorecard {
  const { task, labels } = context;
  const type = task === "binary" ? "noul" : "choice";
  const scoring = {
    type,
    labels: labels.length,
    bins: CALIBRATION_BINS,
    confidenceThreshold: null,
    histograms: false,
  } as const;
  const card = new Scorecard(scoring, parts);
  const score = rowScorer(context, answer);
  for (const row of rows) card.add(score(row));
  return card;
}

function rowScorer(context: CheckContext, answer: Answer): (row: number) => Scored {
  const labels = new Labels(context.labels);
  const positionOf = (label: string | number | null = null) =>
    label === null ? undefined : labels.positionOf(`${label}`);
  return (row) => {
    const probabilities = context.probabilities?.[row];
    const distribution = probabilities ? byPosition(probabilities, labels.names) : undefined;
    const truth = positionOf(context.expected?.[row]);
    const selected =
      answer === "likeliest" ? distribution && selectLabel(distribution) : positionOf(context.predicted?.[row]);
    if (selected === undefined) return { selected, distribution, truth };
    const confidence = distribution && itemAt(distribution, selected);
    return { selected, confidence, distribution, truth, correct: truth === undefined ? undefined : truth === selected };
  };
}
