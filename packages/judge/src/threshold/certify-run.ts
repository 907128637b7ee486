import { answerOf, distributionOf } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { answerShortfall, itemAt, listOf, notALabel, optionName } from "@decguard/contracts/internal";
import { certifyEachGroup, certifyRecall, certifyThreshold, POSITIVE, type Search } from "@decguard/metrics/internal";
import { complementOf } from "@decguard/policy/internal";
import type { Stamp } from "../documents/envelope.js";
import type { Run, TestReport } from "../documents/test-report.js";
import type { ThresholdEvidence, ThresholdReport, ThresholdSearch } from "../documents/threshold.js";
import { requireFairSample } from "../gates/caveats.js";
import { backendInContract } from "../runs/backend-name.js";
import { provenanceOf } from "../runs/provenance.js";
import { judgeThreshold } from "./judge.js";

interface ErrorGoal {
  maxError: number;
  selectedIn?: readonly string[];
  perLabel?: boolean;
}

interface RecallGoal {
  minRecall: number;
  label?: string;
}

type Found = Pick<ThresholdEvidence, keyof ThresholdSearch | "max_error" | "selected_in" | "recall" | "label_searches">;

/** Searches a run's answers for the threshold that meets a goal. */
export function certifyRun(
  run: Run,
  goal: ErrorGoal | RecallGoal,
  options: { stamp: Stamp; confidenceLevel?: number },
): ThresholdReport {
  const { report } = run;
  const { confidenceLevel = report.evaluation.confidence_level } = options;
  const isRecall = "minRecall" in goal;
  const shortfall = answerShortfall(isRecall ? "distribution" : "confidence", report.backend, "the report's backend");
  if (shortfall) throw new DecGuardError("report", `${isRecall ? "a cut for recall" : "a threshold"} ${shortfall}`);
  const source = provenanceOf(run);
  requireFairSample(source, "the report");
  const labelled = report.results.filter(({ expected }) => expected !== null);
  const unanswered = labelled.filter((row) => !answerOf(row)).length;
  if (unanswered === labelled.length) {
    throw new DecGuardError(
      "report",
      "a threshold takes decided cases with an expected label, and the report has none",
    );
  }

  const backendName = backendInContract(report);
  return judgeThreshold({
    threshold_version: "1",
    ...options.stamp,
    source,
    ...(backendName === "default" ? {} : { named_backend: backendName }),
    confidence_level: confidenceLevel,
    unanswered,
    ...(isRecall ? searchForRecall(report, goal, confidenceLevel) : searchForError(report, goal, confidenceLevel)),
  });
}

function searchForError({ contract, results }: TestReport, goal: ErrorGoal, confidenceLevel: number): Found {
  const { maxError, selectedIn = [], perLabel } = goal;
  requireLabels(selectedIn, contract.labels);
  const labels = selectedIn.length > 0 ? [...new Set(selectedIn)] : contract.labels;
  const answersBy = new Map(labels.map((label) => [label, [] as { confidence: number; correct: boolean }[]]));
  for (const row of results) {
    const { selected, confidence = null } = answerOf(row) ?? {};
    if (selected === undefined || confidence === null || row.expected === null) continue;
    answersBy.get(selected)?.push({ confidence, correct: selected === row.expected });
  }

  const groups = [...answersBy.values()];
  const cases = groups.flat();
  const target = { max_error: maxError, selected_in: selectedIn.length > 0 ? labels : null };
  if (!perLabel) return { ...target, ...stored(certifyThreshold(cases, { maxError, confidenceLevel }), cases.length) };
  const searches = certifyEachGroup(groups, { maxError, confidenceLevel }).map(
    (search, position) => [itemAt(labels, position), stored(search, itemAt(groups, position).length)] as const,
  );
  return { ...target, n_cases: cases.length, reason: null, curve: [], label_searches: Object.fromEntries(searches) };
}

function searchForRecall({ contract, results }: TestReport, goal: RecallGoal, confidenceLevel: number): Found {
  if (goal.label === undefined && contract.type !== "noul") {
    const choices = `name one of ${listOf(contract.labels)} with ${optionName("label")}`;
    throw new DecGuardError("usage", `a ${contract.type} decision has no positive label to catch; ${choices}`);
  }
  const { minRecall, label = itemAt(contract.labels, POSITIVE) } = goal;
  requireLabels([label], contract.labels);
  const own: number[] = [];
  const others: number[] = [];
  let unanswered = 0;
  for (const { expected, result } of results) {
    if (expected === null) continue;
    if (result) (expected === label ? own : others).push(...distributionOf(result, [label]));
    else if (expected === label) unanswered++;
  }

  const maxMissed = complementOf(minRecall);
  return {
    max_error: maxMissed,
    selected_in: null,
    recall: { label, min_recall: minRecall, n_cases: own.length + unanswered, unanswered },
    ...stored(certifyRecall({ own, others, unanswered }, { maxMissed, confidenceLevel }), own.length + others.length),
  };
}

function requireLabels(named: readonly string[], labels: readonly string[]): void {
  const stranger = named.find((label) => !labels.includes(label));
  if (stranger !== undefined) throw new DecGuardError("usage", notALabel(stranger, labels));
}

function stored({ reason, certifiable_target, curve }: Search, cases: number): ThresholdSearch {
  return { n_cases: cases, reason, certifiable_target, curve };
}
