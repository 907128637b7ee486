import { itemAt, quote } from "@decguard/contracts/internal/reading";
import { holds } from "@decguard/metrics/internal";
import type { TallySettings } from "../settings.js";
import { BadRow } from "./fields.js";

/**
 * A log may round its probabilities after the application has selected a label. So a record's `selected` may differ
 * from the label that is `due` by its probabilities, but only where the tolerance could have tipped it.
 */
export function requireCloseCall(
  { decision, probability_tolerance: tolerance }: TallySettings,
  distribution: readonly number[],
  selected: number,
  due: number,
): void {
  const { type, labels, threshold } = decision;
  const given = `selected is ${quote(labels[selected])}`;
  if (threshold !== undefined) {
    const positive = itemAt(distribution, 0);
    if (holds(Math.abs(positive - threshold), "<=", tolerance)) return;
    const side = `${due === 0 ? "above" : "below"} the decision.threshold of ${threshold}`;
    throw new BadRow(
      `${given}, but ${quote(labels[0])} has ${positive}, which is ${side}; set the one that the application used`,
    );
  }
  const probability = itemAt(distribution, selected);
  const top = itemAt(distribution, due);
  if (holds(top - probability, "<=", tolerance)) return;
  const advice = type === "noul" ? "; if the application does not cut at 0.5, set decision.threshold" : "";
  throw new BadRow(`${given} with probability ${probability}, but ${quote(labels[due])} has ${top}${advice}`);
}
