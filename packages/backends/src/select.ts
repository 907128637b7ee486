import { byLabel, itemAt, type Selection } from "@decguard/contracts/internal";
import { calibrate, selectLabel } from "@decguard/policy/internal";
import { type DecisionResult, distributionOf, rawDistributionOf } from "./result.js";

/**
 * The result under the calibration and the threshold of `selection`. It starts from what the model said, which stays
 * as it is. So a result can be selected again under other settings at any time, and is never calibrated twice.
 */
export function reselect(result: DecisionResult, selection: Selection): DecisionResult {
  const { labels, calibration } = selection;
  const { case_id, decision, probabilities, calibrated_probabilities: _, ...rest } = result;
  const calibrated = calibration && {
    calibrated_probabilities: byLabel(calibrate(rawDistributionOf(result, labels), calibration), labels),
  };
  return recut({ case_id, decision, probabilities, ...calibrated, ...rest }, selection);
}

/** The result with the label that a threshold picks, and that label's probability. Its calibration stays as it is. */
export function recut(result: DecisionResult, { labels, threshold }: Omit<Selection, "calibration">): DecisionResult {
  const distribution = distributionOf(result, labels);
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
