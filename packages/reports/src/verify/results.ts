import type { DecisionResult } from "@decguard/backends";
import { type Issue, notALabel, type Path, quote } from "@decguard/contracts/internal";
import { resultsIn } from "@decguard/fuzz/internal";
import { checkRoutes, readDistribution, selectLabel } from "@decguard/policy/internal";
import type { RunEvidence } from "../documents/decision-run.js";
import type { ContractInfo } from "../documents/envelope.js";
import type { CaseResult, TestEvidence } from "../documents/test-report.js";
import { firstDifference } from "./difference.js";

export function checkTest({
  contract,
  evaluation,
  policy,
  shard,
  results,
  properties,
}: TestEvidence): Issue | undefined {
  const tolerance = evaluation.probability_tolerance;
  const [badRoute] = policy ? checkRoutes(policy.routes, contract.labels, contract.threshold) : [];
  if (badRoute) return under(["policy", "routes"], badRoute);
  if (shard && shard.positions.length !== results.length) {
    return { path: ["shard", "positions"], message: "must have an entry for each result" };
  }
  for (const [result, path] of properties ? resultsIn(properties) : []) {
    const issue = checkResult(result, contract, tolerance);
    if (issue) return under(["properties", ...path], issue);
  }
  return checkCases(results, contract, tolerance);
}

export function checkRun({ result, contract, probability_tolerance }: RunEvidence): Issue | undefined {
  return under(["result"], checkResult(result, contract, probability_tolerance));
}

/** An issue that was found in a part of a document, with its path from the whole. */
function under(parent: Path, issue: Issue | undefined): Issue | undefined {
  return issue && { path: [...parent, ...issue.path], message: issue.message };
}

/** Holds a stored answer to the rules that it passed when it arrived. */
function checkResult(
  result: DecisionResult,
  { name, labels, threshold }: ContractInfo,
  tolerance: number,
): Issue | undefined {
  const distribution = readDistribution(result.probabilities, labels, tolerance);
  if (typeof distribution === "string") return { path: ["probabilities"], message: distribution };
  const position = selectLabel(distribution, threshold);
  const { decision, selected, confidence } = result;
  if (decision === name && selected === labels[position] && confidence === distribution[position]) return undefined;
  return firstDifference(
    { decision, selected, confidence },
    { decision: name, selected: labels[position], confidence: distribution[position] },
  );
}

/** The first case whose row or answer is unsound. */
function checkCases(results: readonly CaseResult[], contract: ContractInfo, tolerance: number): Issue | undefined {
  const labels = new Set(contract.labels);
  const ids = new Set<string>();
  function check({ case_id, expected, result, error }: CaseResult): Issue | undefined {
    if (ids.has(case_id)) return { path: ["case_id"], message: `repeats ${quote(case_id)}` };
    ids.add(case_id);
    if (expected !== null && !labels.has(expected))
      return { path: ["expected"], message: notALabel(expected, contract.labels) };
    if (Boolean(result) === Boolean(error)) return { path: [], message: "must have one of result and error" };
    if (!result) return undefined;
    const issue = firstDifference(result.case_id, case_id, ["case_id"]) ?? checkResult(result, contract, tolerance);
    return under(["result"], issue);
  }
  for (const [index, row] of results.entries()) {
    const issue = check(row);
    if (issue) return under(["results", index], issue);
  }
  return undefined;
}
