import type { PropertyName, PropertySettings, Selection } from "@decguard/contracts/internal";
import type { LimitName } from "../schema/pair.js";
import type { Frame } from "../steps.js";

/** One property under one contract. It is plain data, so a worker can judge by it too. */
export interface Rule extends Frame, Selection {
  property: PropertyName;
  settings: PropertySettings;
}

/** Each limit on one pair, and the measure that it limits. */
const LIMITS = [
  ["max_level_decrease", "level_decrease"],
  ["max_target_gain", "target_gain"],
  ["max_tv_distance", "tv_distance"],
  ["max_js_divergence", "js_divergence"],
  ["max_abs_delta", "max_abs_delta"],
  ["max_confidence_delta", "confidence_delta"],
] as const;

/** The limits on one pair that these settings have. */
export function limitsOf(settings: Partial<Record<LimitName, number>>) {
  const limits = [];
  for (const [limit, measure] of LIMITS) {
    const threshold = settings[limit];
    if (threshold !== undefined) limits.push({ limit, measure, threshold });
  }
  return limits;
}
