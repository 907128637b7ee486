// The briefings of the documents that gate a model.
import {
  type AuditReport,
  casesAsked,
  type DiffReport,
  gatesAnswers,
  leftOutOf,
  type ProductionReport,
  type ReplayReport,
  type TestReport,
} from "@decguard/judge/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import { conclusion } from "../outline/kinds/diff.js";
import { type Briefing, contractSources, runSources, type Scope, sentence, stated } from "./briefing.js";
import { gatedBriefing, gatesRightness } from "./gated.js";

const SHIPPING = { stop: "Do not ship this yet", go: "This may ship" };
const RIGHTNESS_UNTESTED = "No requirement failed, but nothing checks that the answers are right.";

function partBriefing(part: string, scope: Scope): Omit<Briefing, "sources"> {
  return {
    answer: "There is no verdict yet.",
    why: [{ text: `This is ${part}, and only the whole is judged.` }],
    limits: [],
    next: "Give the JSON reports of all the parts to decguard merge.",
    scope,
  };
}

export function testBriefing(report: TestReport): Briefing {
  const { shard, mode, checks, metrics, findings, until_sure, dataset } = report;
  const scope: Scope = { use: "test", segments: metrics.segments, findings };
  const sources = runSources(report);
  if (shard) return { ...partBriefing(`shard ${shard.index} of ${shard.count}`, scope), sources };

  const briefing = gatedBriefing(report, scope, {
    ...SHIPPING,
    afterPass: "Keep a JSON report (-o report.json), so that decguard diff can compare the next version with this one.",
    afterFail: "Read the cases behind each check. Mend the model, or any label that is wrong, and test again.",
    unproven: gatesRightness(checks, scope)
      ? undefined
      : {
          answer: RIGHTNESS_UNTESTED,
          next:
            mode === "fuzz"
              ? "For a verdict on shipping, run decguard test --all."
              : "Set requirements.min_accuracy in the contract, and test on labelled cases.",
        },
  });
  const { decided, total } = metrics.counts;
  const limits = stated(
    until_sure && `The run stopped early, after ${casesAsked(report.results, until_sure)}; the others were not asked.`,
    dataset.sample && `Only a sample of the ${counted(dataset.sample.of, "case")} was tested.`,
    decided < total && `Only ${whole(decided)} of ${counted(total, "case")} got an answer.`,
    report.exit_code === 0 && changesTried(report),
  );
  return { ...briefing, limits: [...limits, ...briefing.limits], sources };
}

/** A run under `--property` does not record what else its contract asks, so the page names what was tried. */
function changesTried({ properties }: TestReport): string {
  if (!properties) return "The model was not tried on changed inputs; decguard test --all does that.";
  const tried = properties.summaries.map(({ property }) => property);
  if (tried.length === 0) return "No property could be tried on this model.";
  return `The inputs were changed only by ${tried.join(", ")}.`;
}

export function productionBriefing(report: ProductionReport): Briefing {
  const { checks, segments, changes, dataset, baseline } = report;
  const scope: Scope = { use: "check", segments };
  const sources = [
    ...contractSources(report.contract),
    ...dataset.files.map(({ path }) => ({ what: "records", path })),
    ...(baseline ? [{ what: "baseline", path: baseline.path }] : []),
  ];
  if (report.status === "partial") return { ...partBriefing("one part of a log", scope), sources };

  const briefing = gatedBriefing(report, scope, {
    stop: "The model in service needs attention",
    go: "The model may stay in service",
    afterPass: "Check again when there are new records.",
    afterFail:
      "Find where and when it began, in the segments and the trend. Send those decisions to a person meanwhile.",
    unproven: gatesRightness(checks, scope)
      ? undefined
      : {
          answer: RIGHTNESS_UNTESTED,
          next: "Log the true outcomes, and set production.requirements.min_accuracy in the contract.",
        },
  });
  const { total, with_correctness: known } = report.metrics.counts;
  const limits = stated(
    changes.length > 0 && `The log shows ${counted(changes.length, "change")} over time.`,
    known < total && `The outcome is known for ${whole(known)} of ${counted(total, "record")}.`,
  );
  return { ...briefing, limits: [...limits, ...briefing.limits], sources };
}

export function diffBriefing(diff: DiffReport): Briefing {
  const briefing = gatedBriefing(
    diff,
    { use: "diff" },
    {
      stop: "Do not replace the baseline yet",
      go: "The candidate may replace the baseline",
      afterPass: "Make sure that the candidate also passes decguard test, since a diff only compares.",
      afterFail: "Read the changed cases, the newly wrong ones first. Mend the candidate, and compare again.",
      unproven: gatesAnswers(diff.checks)
        ? undefined
        : {
            answer: "No requirement failed, but nothing limits how much worse the candidate may be.",
            next: "Set regression.max_accuracy_drop in a contract, and pass it with --contract.",
          },
    },
  );
  return {
    ...briefing,
    why: [{ text: sentence(conclusion(diff)) }, ...briefing.why],
    limits: [...limitsOfDiff(diff), ...briefing.limits],
    sources: [
      ...contractSources(diff.contract),
      ...runSources(diff.baseline, "the baseline"),
      ...runSources(diff.candidate, "the candidate"),
    ],
  };
}

/** The cases that a diff says nothing about. */
function limitsOfDiff({ counts, baseline, candidate }: DiffReport): string[] {
  const { matched, compared, scored, only_in_baseline, only_in_candidate } = counts;
  const all = matched + leftOutOf(counts) + only_in_baseline + only_in_candidate;
  const sample = candidate.dataset.sample ?? baseline.dataset.sample;
  return stated(
    sample && `Only a sample of the ${counted(sample.of, "case")} was compared.`,
    compared < all && `Only ${whole(compared)} of ${counted(all, "case")} have an answer from both runs to compare.`,
    scored < compared && `The right answer is known for ${whole(scored)} of ${counted(compared, "compared case")}.`,
  );
}

export function auditBriefing(report: AuditReport): Briefing {
  const { checks, findings, dataset, reference, model_card } = report;
  const scope: Scope = { use: "audit", findings };
  const briefing = gatedBriefing(report, scope, {
    ...SHIPPING,
    go: "The audit does not stop this from shipping",
    afterPass: "Keep this report as the record of what was checked.",
    afterFail: "Mend the model, and audit it again.",
  });
  const limits = stated(!gatesRightness(checks, scope) && "No limit is set on how well the model predicts.");
  const files = Object.entries({ dataset, reference, "model card": model_card });
  return {
    ...briefing,
    limits: [...briefing.limits, ...limits],
    sources: files.flatMap(([what, file]) => (file ? { what, path: file.path, hash: file.hash } : [])),
  };
}

/** A replay asks only about known failures, so it can stop a release and never clear one. */
export function replayBriefing(report: ReplayReport): Briefing {
  const { status, outcomes, not_replayed: untried = [] } = report;
  const reproduced = outcomes.filter((outcome) => outcome.reproduced).length;
  const unanswered = outcomes.filter(({ error }) => error).length;
  const failures = counted(outcomes.length, "failure");

  let answer = "These failures are gone, but only a full test can clear the model.";
  if (status === "warn") answer = "This replay does not show that everything is mended.";
  if (outcomes.length === 0) answer = "There was nothing to replay, so nothing was checked.";
  if (unanswered > 0) answer = "Do not rely on this replay: the model did not always answer.";
  if (reproduced > 0) answer = `${SHIPPING.stop}: the model still fails.`;
  const why = stated(
    outcomes.length === 0 ? "The report holds no failing pair." : `${whole(reproduced)} of ${failures} happened again.`,
    unanswered > 0 && `${whole(unanswered)} of ${failures} got no answer.`,
  );
  return {
    answer,
    why: why.map((text) => ({ text })),
    limits: stated(untried.length > 0 && `${counted(untried.length, "failed check")} cannot be tried by a replay.`),
    next: status === "fail" ? "Mend the model, and replay again." : "Run decguard test --all for a verdict.",
    sources: [...contractSources(report.contract), ...runSources(report.source, "the report")],
    scope: { use: "test" },
  };
}
