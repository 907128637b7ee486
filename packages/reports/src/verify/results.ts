import type { DecisionResult, PartialAnswer } from "@decguard/backends";
import { answerOf, formOf, hasDistribution, type ModelAnswer } from "@decguard/backends/internal";
import { type Answering, type Issue, notALabel, type Path, quote } from "@decguard/contracts/internal";
import { answersIn } from "@decguard/fuzz/internal";
import {
  type CaseResult,
  type ContractInfo,
  looksBefore,
  type RunEvidence,
  type TestEvidence,
} from "@decguard/judge/internal";
import { maxAbsDelta, sumOf } from "@decguard/metrics/internal";
import { calibrate, checkRoutes, readDistribution, selectLabel } from "@decguard/policy/internal";
import { firstDifference } from "./difference.js";

/** The first fault in a run that its schema cannot see. */
export function checkTest(evidence: TestEvidence): Issue | undefined {
  return checkEarlyStop(evidence) ?? checkAnswers(evidence);
}

/** What is wrong with the record of an early stop, if anything. The bounds hold only at a look. */
function checkEarlyStop({ until_sure: stop, results, mode, shard, findings }: TestEvidence): Issue | undefined {
  if (!stop) return undefined;
  const path = ["until_sure"];
  if (mode !== "test" || shard || findings) return { path, message: "is only for a golden run with no shard or audit" };
  if (!looksBefore(stop.of).includes(results.length)) {
    return { path, message: `a run of ${stop.of} cases never stops after ${results.length}` };
  }
  const index = stop.segments.findIndex(({ sizes }) => sumOf(sizes.map(([, size]) => size)) !== stop.of);
  return index < 0 ? undefined : { path: [...path, "segments", index], message: `must add up to ${stop.of} cases` };
}

function checkAnswers({
  contract,
  backend,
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
  const checkAnswer = (answer: ModelAnswer) =>
    checkForm(answer, backend) ??
    (hasDistribution(answer) ? checkResult(answer, contract, tolerance) : checkPartialAnswer(answer, contract));
  for (const [answer, path] of properties ? answersIn(properties) : []) {
    const issue = checkAnswer(answer);
    if (issue) return under(["properties", ...path], issue);
  }
  return checkCases(results, contract, checkAnswer);
}

export function checkRun({ result, contract, probability_tolerance }: RunEvidence): Issue | undefined {
  return under(["result"], checkResult(result, contract, probability_tolerance));
}

/** An issue that was found in a part of a document, with its path from the whole. */
function under(parent: Path, issue: Issue | undefined): Issue | undefined {
  return issue && { path: [...parent, ...issue.path], message: issue.message };
}

/** Holds a stored answer to the rules that it passed when it arrived. */
function checkResult(result: DecisionResult, contract: ContractInfo, tolerance: number): Issue | undefined {
  const { name, labels, threshold } = contract;
  const raw = readDistribution(result.probabilities, labels, tolerance);
  if (typeof raw === "string") return { path: ["probabilities"], message: raw };
  const distribution = readCalibrated(result, raw, contract);
  if (typeof distribution === "string") return { path: ["calibrated_probabilities"], message: distribution };
  const position = selectLabel(distribution, threshold);
  const { decision, selected, confidence } = result;
  if (decision === name && selected === labels[position] && confidence === distribution[position]) return undefined;
  return firstDifference(
    { decision, selected, confidence },
    { decision: name, selected: labels[position], confidence: distribution[position] },
  );
}

/** Two machines need not agree on the last digits of a logarithm. */
const CALIBRATION_SLACK = 1e-9;

/** The distribution that a result is judged by, or a sentence that says why it does not follow from the `raw` one. */
function readCalibrated(result: DecisionResult, raw: number[], { labels, calibration }: ContractInfo) {
  const stored = result.calibrated_probabilities;
  if (!calibration) return stored ? "must not be there, as contract.calibration is not set" : raw;
  if (!stored) return "is missing, though contract.calibration is set";
  const distribution = readDistribution(stored, labels, CALIBRATION_SLACK);
  if (typeof distribution === "string") return distribution;
  const follows = maxAbsDelta(distribution, calibrate(raw, calibration)) <= CALIBRATION_SLACK;
  return follows ? distribution : "is not what contract.calibration makes of the probabilities";
}

function checkForm(answer: ModelAnswer, { answers = "distribution" }: Answering): Issue | undefined {
  const form = formOf(answer);
  return form === answers
    ? undefined
    : { path: [], message: `has the form ${form}, but backend.answers is ${answers}` };
}

function checkPartialAnswer(answer: PartialAnswer, { name, labels }: ContractInfo): Issue | undefined {
  const { decision, selected, confidence } = answer;
  if (!labels.includes(selected)) return { path: ["selected"], message: notALabel(selected, labels) };
  if (confidence !== null && (confidence < 0 || confidence > 1)) {
    return { path: ["confidence"], message: `is ${confidence}, not a number from 0 to 1` };
  }
  return firstDifference(decision, name, ["decision"]);
}

/** The first case whose row or answer is unsound. */
function checkCases(
  results: readonly CaseResult[],
  contract: ContractInfo,
  checkAnswer: (answer: ModelAnswer) => Issue | undefined,
): Issue | undefined {
  const labels = new Set(contract.labels);
  const ids = new Set<string>();
  function check(row: CaseResult): Issue | undefined {
    const { case_id, expected, error } = row;
    const answer = answerOf(row);
    if (ids.has(case_id)) return { path: ["case_id"], message: `repeats ${quote(case_id)}` };
    ids.add(case_id);
    if (expected !== null && !labels.has(expected))
      return { path: ["expected"], message: notALabel(expected, contract.labels) };
    const field = row.answer ? "answer" : "result";
    if (row.result && row.answer) return { path: [], message: "must not have both result and answer" };
    if (Boolean(answer) === Boolean(error)) return { path: [], message: `must have one of ${field} and error` };
    if (!answer) return undefined;
    return under([field], firstDifference(answer.case_id, case_id, ["case_id"]) ?? checkAnswer(answer));
  }
  for (const [index, row] of results.entries()) {
    const issue = check(row);
    if (issue) return under(["results", index], issue);
  }
  return undefined;
}
