import type { DecisionResult } from "@decguard/backends";
import { below, type Issue, notALabel, quote } from "@decguard/contracts/internal";
import { readDistribution, selectLabel } from "@decguard/policy/internal";
import type { ContractInfo } from "../documents/envelope.js";
import type { CaseResult } from "../documents/test-report.js";
import { firstDifference } from "./difference.js";

/** Holds a stored answer to the rules that it passed when it arrived. */
export function checkResult(
  result: DecisionResult,
  { name, labels }: ContractInfo,
  tolerance: number,
): Issue | undefined {
  const distribution = readDistribution(result.probabilities, labels, tolerance);
  if (typeof distribution === "string") return { path: ["probabilities"], message: distribution };
  const top = selectLabel(distribution);
  const { decision, selected, confidence } = result;
  if (decision === name && selected === labels[top] && confidence === distribution[top]) return undefined;
  return firstDifference(
    { decision, selected, confidence },
    { decision: name, selected: labels[top], confidence: distribution[top] },
  );
}

/** The first case whose row or answer is unsound. */
export function checkCases(
  results: readonly CaseResult[],
  contract: ContractInfo,
  tolerance: number,
): Issue | undefined {
  const labels = new Set(contract.labels);
  const ids = new Set<string>();
  function check({ case_id, expected, result, error }: CaseResult): Issue | undefined {
    if (ids.has(case_id)) return { path: ["case_id"], message: `repeats ${quote(case_id)}` };
    ids.add(case_id);
    if (expected !== null && !labels.has(expected))
      return { path: ["expected"], message: notALabel(expected, contract.labels) };
    if (!result === !error) return { path: [], message: "must have one of result and error" };
    if (!result) return undefined;
    const issue = firstDifference(result.case_id, case_id, ["case_id"]) ?? checkResult(result, contract, tolerance);
    return issue && below(["result"], [issue])[0];
  }
  for (const [index, row] of results.entries()) {
    const issue = check(row);
    if (issue) return below(["results", index], [issue])[0];
  }
  return undefined;
}
