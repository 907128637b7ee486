// The briefings of the documents that give advice. None of them says that a model may ship.

import {
  type CalibrationReport,
  type Check,
  type CompareReport,
  isBroken,
  type RunReport,
  type ThresholdReport,
} from "@decguard/judge/internal";
import { exactPercent, percent } from "@decguard/metrics/internal/figures";
import { isSoundFit, isWorthTrying } from "../outline/kinds/calibration.js";
import { type Briefing, contractSources, type Reason, runSources, sentence, stated } from "./briefing.js";

const ONLY_ADVICE = "This is advice. Whether the model may ship is for decguard test to say.";

/** These checks are worded for a reader already. One that opens with any of `names` keeps its spelling. */
function inTheirOwnWords(checks: readonly Check[], names: readonly string[] = []): Reason[] {
  const opensWithName = (message: string) => names.some((name) => message.startsWith(`${name} `));
  return checks.map((check) => ({
    check,
    text: opensWithName(check.message) ? `${check.message}.` : sentence(check.message),
  }));
}

export function compareBriefing(report: CompareReport): Briefing {
  const { status, checks, cheapest_tied: chosen, max_error, runs } = report;
  const isSettled = checks.some((check) => check.gate === "choice" && check.status === "pass");

  let answer = status === "pass" ? `Choose ${chosen}.` : `The cases favour ${chosen}, but read the warnings first.`;
  let next = `Run decguard test on ${chosen} with your requirements.`;
  if (max_error !== null) next = "To automate, paste one of the policies below into the contract, and test with it.";
  if (!isSettled) {
    answer = "These cases cannot settle which model to choose.";
    next = "Test the models on more labelled cases, and compare them again.";
  }
  if (status === "fail") {
    answer = "Do not automate with any of these models yet.";
    next = "Label more cases, try a better model, or allow more error.";
  }
  return {
    answer,
    why: inTheirOwnWords(
      checks,
      runs.map(({ name }) => name),
    ),
    limits: [ONLY_ADVICE],
    next,
    sources: [...contractSources(report.contract), ...runs.flatMap(({ name, source }) => runSources(source, name))],
    scope: { use: "test" },
  };
}

export function thresholdBriefing(report: ThresholdReport): Briefing {
  const { status, checks, recall, coverage, max_error, source } = report;
  const common = { why: inTheirOwnWords(checks), sources: runSources(source), scope: { use: "test" } } as const;
  if (status === "fail") {
    return {
      ...common,
      answer: "Do not automate yet: no threshold is shown to meet the target.",
      limits: [],
      next: "Label more cases, improve the model, or loosen the target.",
    };
  }
  const use = recall
    ? `This threshold catches at least ${exactPercent(recall.min_recall)} of ${recall.label}`
    : `${percent(coverage)} of the answers searched can be accepted with at most ${exactPercent(max_error)} wrong`;
  return {
    ...common,
    answer: status === "warn" ? `${use}, but read the warnings first.` : `${use}.`,
    limits: ["It holds only if these cases are like real traffic, and the model was not tuned on them.", ONLY_ADVICE],
    next: "Paste the lines below into the contract, and test with it.",
  };
}

export function calibrationBriefing(report: CalibrationReport): Briefing {
  const { status, recommended, checks, before, after, source } = report;
  const gap = `The gap between how sure the model is and how often it is right goes from ${percent(before.ece)} to ${percent(after.ece)}.`;
  const hasNoGain = checks.some((check) => check.gate === "gain" && isBroken(check));

  let answer = status === "pass" ? "Use this calibration." : "This calibration helps, but read the warnings first.";
  let next = "Paste the lines below into the contract, and certify any threshold again.";
  if (!recommended) {
    answer = isWorthTrying(report) ? "Do not use this calibration yet." : "Do not use this calibration.";
    next = isWorthTrying(report) ? "Label more cases, and calibrate again." : "Leave the contract as it is.";
  }
  const own = stated(
    isSoundFit(report) && gap,
    hasNoGain && "These cases do not show that the probabilities get better.",
  );
  const warnings = checks.filter((check) => isBroken(check) && check.gate !== "gain");
  return {
    answer,
    why: [...own.map((text) => ({ text })), ...inTheirOwnWords(warnings)],
    limits: [ONLY_ADVICE],
    next,
    sources: runSources(source),
    scope: { use: "test" },
  };
}

export function runBriefing({ action, backend, route, result, contract }: RunReport): Briefing {
  const answers: Record<typeof action, string> = {
    accept: `Accept the answer “${result.selected}”.`,
    abstain: "Do not act on this answer.",
    fallback: `Ask ${backend ?? "the fallback model"} instead.`,
    human_review: "Have a person decide this case.",
  };
  const given = `The model answers “${result.selected}” and is ${percent(result.confidence)} sure`;
  return {
    answer: answers[action],
    why: [{ text: `${given}, which the policy sends to its route ${route}.` }],
    limits: ["This is one decision. It does not show that the answer is right, or that the model may ship."],
    next: "Run decguard test to see how often the answers on each route are right.",
    sources: contractSources(contract),
    scope: { use: "test" },
  };
}
