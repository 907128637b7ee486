import { type LoadedContract, quote } from "@decguard/contracts/internal";
import { complementOf } from "@decguard/policy/internal";

/**
 * A threshold selects the less likely label for some scores, and a limit on confidence then treats just those answers
 * as doubtful. That may be what is wanted, so it is pointed out and not refused.
 */
export function noteLowConfidence({ contract, decision }: LoadedContract, onNotice?: (message: string) => void): void {
  const { labels, threshold } = decision;
  if (threshold === undefined || threshold === 0.5) return;
  const { routes = [], after_fallback = [] } = contract.policy ?? {};
  const conditions = [...routes, ...after_fallback].flatMap(({ when }) => when ?? []);
  const limits = [
    conditions.some(({ confidence_gte }) => confidence_gte !== undefined) && "the policy's confidence_gte",
    conditions.some(({ margin_gte }) => margin_gte !== undefined) && "the policy's margin_gte",
    contract.evaluation.confidence_threshold !== undefined && "evaluation.confidence_threshold",
  ].filter((limit) => limit !== false);
  if (limits.length === 0) return;

  const label = quote(labels[threshold < 0.5 ? 0 : 1]);
  const least = Math.min(threshold, complementOf(threshold));
  onNotice?.(
    `with decision.threshold ${threshold}, ${label} can be selected with a confidence under 0.5, down to ${least}, ` +
      `and a margin under 0; check that ${limits.join(" and ")} ${limits.length === 1 ? "treats" : "treat"} those answers as you intend`,
  );
}
