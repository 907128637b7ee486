import { formatPath, limitsBeyond, quote } from "@decguard/contracts/internal";
import { constantModel, type PropertiesBlock, propertyGates } from "@decguard/fuzz/internal";
import { holds } from "@decguard/metrics/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";
import type { TestEvidence } from "../documents/test-report.js";
import { restingOn, type Standards } from "../gates/basis.js";
import { constantModelCheck } from "../gates/constant-model.js";
import { limitCheck } from "../gates/limit-check.js";
import { withDoubt } from "../gates/plain-checks.js";
import { reachChecks } from "./property-reach.js";

type PropertyGate = ReturnType<typeof propertyGates>[number];

type Run = Pick<TestEvidence, "results" | "backend" | "evaluation">;

/** Property gates are counts of pairs, so they are decided as counted. */
export function propertyChecks(block: PropertiesBlock, run: Run, standards: Standards): Check[] {
  const skips = block.not_applicable.map(
    ({ property, reason }): Check => ({
      gate: property,
      level: levelOf(property, block),
      status: "skipped",
      message: `not applicable: ${reason}`,
    }),
  );
  const gated = propertyGates(block).map((gate) => propertyCheck(gate, block, run, standards));
  const unreached = reachChecks(block, run.results, standards);
  return [...gated, ...unreached, ...constantModelChecks(block, run, standards), ...skips];
}

/** Whether a check is one of this property's. */
export const isOfProperty = ({ gate }: Check, property: string) => gate === property || gate.startsWith(`${property}.`);

function constantModelChecks(block: PropertiesBlock, { results }: Run, standards: Standards): Check[] {
  const found = constantModel(block, results);
  if (!found) return [];
  return [restingOn({ n: found.answered, of: results.length }, constantModelCheck(found, "case"), standards)];
}

function levelOf(property: PropertyGate["property"], { config }: PropertiesBlock): Check["level"] {
  return config[property]?.level ?? "requirement";
}

function propertyCheck(found: PropertyGate, block: PropertiesBlock, run: Run, standards: Standards): Check {
  const cases = run.results.length;
  const { gate, property, metric, level, threshold, value, flaky, casesBehind } = found;
  const limit = { gate, comparison: "<=", level, threshold, standards } as const;
  const unmeasured = { metric, value: null, basis: { n: 0, of: cases } };
  if (block.not_run.includes(property)) {
    const lacking = "the run did not include this property; run decguard test --all";
    return limitCheck({ ...limit, level: levelOf(property, block) }, { ...unmeasured, lacking });
  }
  const settings = block.config[property];
  const [beyond] = settings && metric === "violation_rate" ? limitsBeyond(settings, run.backend, "the backend") : [];
  if (beyond) return limitCheck(limit, { ...unmeasured, lacking: `${formatPath(beyond.path)} ${beyond.message}` });
  const summary = block.summaries.find((summarised) => summarised.property === property);
  const { evaluated = 0, errored = 0, flips = 0, violations = 0, outdated = 0 } = summary ?? {};
  if (outdated > 0 && metric !== "error_rate") {
    const lacking = `under this decision.threshold, ${counted(outdated, "pair")} would demand the label that is selected anyway; run decguard test --all`;
    return limitCheck(limit, { ...unmeasured, lacking });
  }
  const skip = block.skipped.find((skipped) => skipped.property === property);
  const lacking = errored > 0 ? "no pair was answered" : `no case could be changed${skip ? ` (${skip.reason})` : ""}`;
  const share = {
    violation_rate: `${whole(violations)} of ${counted(evaluated, "pair")} broke a limit`,
    flip_rate: `${whole(flips)} of ${counted(evaluated, "answer")} changed`,
    error_rate: `${whole(errored)} of ${counted(evaluated + errored, "pair")} had no answer`,
  };
  const basis = { n: casesBehind, of: cases };
  const pooled = limitCheck(limit, { metric, value, lacking, basis, advice: share[metric] });
  const check = withWorstGroup(pooled, found, run);
  if (flaky === 0) return check;
  return withDoubt(check, `the model is noisy: ${counted(flaky, "pair")} failed once, but not on repeats`);
}

/** A pooled rate that holds must not hide a group of pairs, such as those of one template or field, that surely breaks the limit. */
function withWorstGroup(pooled: Check, { worst, metric, value, threshold }: PropertyGate, { evaluation }: Run): Check {
  if (!worst) return pooled;
  const { template, label, field, terms, evaluated, flips, violations } = worst.group;
  const which = [
    ...(template === undefined ? [] : [`the template ${JSON.stringify(template)}`]),
    ...(label === undefined ? [] : [`demanding ${quote(label)}`]),
    ...(field === undefined ? [] : [`the field ${quote(field)}`]),
    ...(terms === undefined ? [] : [`the swap of ${quote(terms.join(", "))}`]),
  ].join(" ");
  const share = `${whole(metric === "flip_rate" ? flips : violations)} of ${counted(evaluated, "pair")}`;
  const isHidden = holds(value, "<=", threshold) && worst.chance <= 1 - evaluation.confidence_level;
  if (!isHidden) return { ...pooled, message: `${pooled.message}; the worst is ${which}, with ${share}` };
  return withDoubt(pooled, `but ${which} is surely past the limit, with ${share}`);
}
