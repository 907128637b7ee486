import { type PropertiesBlock, propertyGates } from "@decguard/fuzz/internal";
import type { Check } from "../documents/check.js";
import { counted, whole } from "../figures.js";
import { limitCheck } from "./limit-check.js";

/** Property gates are counts of pairs, so they are decided as counted. */
export function propertyChecks(block: PropertiesBlock): Check[] {
  const levelOf = (property: PropertiesBlock["not_run"][number]) => block.config[property]?.level ?? "requirement";
  const checks = propertyGates(block).map(({ gate, property, metric, level, threshold, value, flaky }): Check => {
    if (block.not_run.includes(property)) {
      const lacking = "the run did not include this property; run decguard test --all";
      return limitCheck({ gate, level: levelOf(property), threshold }, { metric, value: null, lacking });
    }
    const {
      evaluated = 0,
      errored = 0,
      flips = 0,
      violations = 0,
      outdated = 0,
    } = block.summaries.find((s) => s.property === property) ?? {};
    if (outdated > 0 && metric !== "error_rate") {
      const lacking = `under this decision.threshold, ${counted(outdated, "pair")} would demand the label that is selected anyway; run decguard test --all`;
      return limitCheck({ gate, level, threshold }, { metric, value: null, lacking });
    }
    const skip = block.skipped.find((skipped) => skipped.property === property);
    const lacking = errored > 0 ? "no pair was answered" : `no case could be changed${skip ? ` (${skip.reason})` : ""}`;
    const share = {
      violation_rate: `${whole(violations)} of ${counted(evaluated, "pair")} broke a limit`,
      flip_rate: `${whole(flips)} of ${counted(evaluated, "answer")} changed`,
      error_rate: `${whole(errored)} of ${counted(evaluated + errored, "pair")} had no answer`,
    };
    const check = limitCheck({ gate, level, threshold }, { metric, value, lacking, advice: share[metric] });
    if (flaky === 0) return check;
    const message = `${check.message}; the model is noisy: ${counted(flaky, "pair")} failed once, but not on repeats`;
    return { ...check, status: check.status === "pass" ? "warn" : check.status, message };
  });
  const skips = block.not_applicable.map(
    ({ property, reason }): Check => ({
      gate: property,
      level: levelOf(property),
      status: "skipped",
      message: `not applicable: ${reason}`,
    }),
  );
  return [...checks, ...skips];
}
