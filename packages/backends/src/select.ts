import { byPosition, itemAt, type Selection } from "@decguard/contracts/internal";
import { selectLabel } from "@decguard/policy/internal";
import type { DecisionResult } from "./result.js";

/**
 * The result with the label that `selection` picks, and that label's probability as its confidence. What the model
 * said stays as it is, so a result can be selected again under another threshold at any time.
 */
export function reselect(result: DecisionResult, { labels, threshold }: Selection): DecisionResult {
  const distribution = byPosition(result.probabilities, labels);
  const position = selectLabel(distribution, threshold);
  return { ...result, selected: itemAt(labels, position), confidence: itemAt(distribution, position) };
}

/** As `reselect`, for anything that may hold a result: an answer, a case or a pair. */
export function reselectIn<Holder extends { result?: DecisionResult | undefined }>(
  holder: Holder,
  selection: Selection,
): Holder {
  return holder.result ? { ...holder, result: reselect(holder.result, selection) } : holder;
}
