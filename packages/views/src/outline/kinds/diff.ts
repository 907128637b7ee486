import { type DiffReport, differsBeyondChance, type MetricChange, thresholdsOf } from "@decguard/judge/internal";
import { metricsIn } from "@decguard/metrics/internal";
import { counted, figure, lowestFirst, percent, range, signed, whole } from "@decguard/metrics/internal/figures";
import { note, tableSection } from "../blocks.js";
import { checksReason, checksSection } from "../checks.js";
import type { ViewOptions } from "../outline.js";
import { cacheFact } from "../parts/cache-use.js";
import { answerText } from "../parts/example.js";
import { joinedFact } from "../parts/joined-groups.js";
import { runLine, selectionLine, thresholdFact } from "../parts/provenance.js";

const CHANGES = {
  newly_errored: "Newly without an answer",
  newly_wrong: "Newly wrong",
  newly_correct: "Newly right",
  flipped: "Other changed answers",
  recovered: "Answered again",
};

export function diffOutline(diff: DiffReport, { rows, show }: ViewOptions) {
  const { baseline, candidate, shift, checks, counts } = diff;
  const changeCells = (c: MetricChange) => [
    figure(c.baseline),
    figure(c.candidate),
    signed(c.delta),
    range(c.interval, signed),
  ];
  const changeHead = ["baseline", "candidate", "change", `${percent(diff.evaluation.confidence_level)} interval`];
  const answer = (side: DiffReport["changes"][number]["baseline"]) => side.error?.kind ?? answerText(side);
  const ungated = checks.length === 1 && checks[0]?.threshold === 0;

  return {
    status: diff.status,
    subject: candidate.contract.name,
    reason: `${conclusion(diff)}; ${ungated && diff.status === "pass" ? "no gate is set but the implicit one on errors" : checksReason(checks)}`,
    facts: [
      ...evidenceLines(diff),
      ...joinedFact(diff.segments),
      `baseline: ${runLine(baseline)}${baseline.path ? ` (${baseline.path})` : ""}`,
      ...cacheFact(baseline).map((fact) => `baseline: ${fact}`),
      `candidate: ${runLine(candidate)}${candidate.path ? ` (${candidate.path})` : ""}`,
      ...cacheFact(candidate).map((fact) => `candidate: ${fact}`),
      ...thresholdLines(diff),
      ...(diff.contract ? [] : ["--contract would apply a contract's regression gates"]),
    ],
    sections: {
      differences: tableSection("What differs between the runs", {
        head: ["what", "baseline", "candidate"],
        items: diff.differences ?? [],
        row: (d) => [d.what, show(d.baseline ?? ""), show(d.candidate ?? "changed")],
      }),
      metrics: tableSection(
        "Metrics",
        {
          head: ["metric", ...changeHead],
          items: shownChanges(diff),
          row: (metric) => [metric.name, ...changeCells(metric)],
        },
        shift.answer_flip_rate !== null &&
          note(`${percent(shift.answer_flip_rate)} of answers changed${movesOf(shift)}`),
        counts.compared < counts.matched &&
          note(
            `${whole(counts.compared)} of ${whole(counts.matched)} answered in both runs; the figures on answers leave out the rest`,
          ),
      ),
      checks: checksSection(checks),
      labels: tableSection("Labels that changed, largest drop first", {
        head: ["label", "metric", ...changeHead],
        items: labelChanges(diff),
        row: ({ label, name, ...change }) => [label, name, ...changeCells(change)],
        most: 2 * rows,
      }),
      segments: tableSection("Segments, largest drop first", {
        head: ["segment", "cases", ...changeHead],
        items: diff.segments.toSorted((a, b) => lowestFirst(a.accuracy.delta, b.accuracy.delta)),
        row: ({ key, value, size, accuracy }) => [`${key}=${value}`, whole(size), ...changeCells(accuracy)],
        most: rows,
      }),
      changes: Object.entries(CHANGES).flatMap(([kind, title]) =>
        tableSection(title, {
          head: ["case", "expected", "baseline", "candidate", "input"],
          items: surestFirst(diff.changes.filter((change) => change.kind === kind)),
          row: (c) => [c.case_id, c.expected ?? "", answer(c.baseline), answer(c.candidate), show(c.input)],
          most: rows,
        }),
      ),
    },
  };
}

/** How far the answers moved, in as much as both runs say. */
function movesOf({ mean_tv_distance: distance, mean_confidence_delta: delta }: DiffReport["shift"]): string {
  if (delta === null) return "";
  if (distance === null) return `; confidence moved by ${signed(delta)} on average`;
  return `; probabilities moved by ${figure(distance)} on average (total variation), and confidence by ${signed(delta)}`;
}

/** By the candidate's confidence, with the cases that it did not answer last. */
export function surestFirst(changes: DiffReport["changes"]): DiffReport["changes"] {
  return changes.toSorted((a, b) => (b.candidate.confidence ?? 0) - (a.candidate.confidence ?? 0));
}

function shownChanges({ metrics }: DiffReport) {
  return metricsIn("diff").flatMap(({ name, quietIn }) => {
    const change = metrics[name];
    const isKnown = change && (change.baseline !== null || change.candidate !== null);
    return isKnown && !quietIn?.includes("diff") ? { name, ...change } : [];
  });
}

function labelChanges({ per_label }: DiffReport) {
  return Object.entries(per_label)
    .flatMap(([label, changes]) => Object.entries(changes).map(([name, change]) => ({ label, name, ...change })))
    .filter(({ baseline, candidate }) => baseline !== candidate)
    .sort((a, b) => lowestFirst(a.delta, b.delta));
}

export function conclusion(diff: DiffReport): string {
  const { counts, mcnemar_p } = diff;
  if (counts.compared === 0) return "no case was decided by both runs, so their answers cannot be compared";
  if (counts.flipped === 0)
    return `the candidate selects the same label in all ${counted(counts.compared, "compared case")}`;
  if (mcnemar_p === null)
    return `${counted(counts.flipped, "answer")} changed, and without labels neither run is better`;
  if (!differsBeyondChance(diff)) return "the difference in accuracy is no more than chance would give";
  const direction = counts.newly_correct > counts.newly_wrong ? "better" : "worse";
  return `the candidate is ${direction} than the baseline, by more than chance`;
}

function thresholdLines(diff: DiffReport): string[] {
  const { labels } = diff.candidate.contract;
  const cuts = thresholdsOf(diff, diff.contract);
  const before = { labels, threshold: cuts.baseline };
  const after = { labels, threshold: cuts.candidate };
  if (before.threshold === after.threshold) return thresholdFact(after, diff.baseline.backend, diff.candidate.backend);
  return [
    `decision.threshold differs: in the baseline ${selectionLine(before)}, and in the candidate ${selectionLine(after)}`,
  ];
}

function evidenceLines({ counts, mcnemar_p, same_dataset }: DiffReport): string[] {
  const { newly_correct, newly_wrong, scored, matched } = counts;
  const p = mcnemar_p !== null && mcnemar_p < 0.001 ? "< 0.001" : `= ${figure(mcnemar_p)}`;
  const remarks = [
    counts.only_in_baseline > 0 && `${whole(counts.only_in_baseline)} only in the baseline`,
    counts.only_in_candidate > 0 && `${whole(counts.only_in_candidate)} only in the candidate`,
    counts.edited && `${whole(counts.edited)} edited and left out`,
    counts.other_label && `${whole(counts.other_label)} left out for expecting a label that only one run has`,
    counts.relabeled > 0 && `${whole(counts.relabeled)} relabelled and scored by the candidate's label`,
    counts.still_errored > 0 && `${whole(counts.still_errored)} without an answer in both`,
    !same_dataset && "the datasets differ",
  ].filter(Boolean);
  return [
    scored > 0 &&
      `${whole(newly_correct)} newly right and ${whole(newly_wrong)} newly wrong of ${whole(scored)} (exact McNemar p ${p})`,
    remarks.length > 0 && `${counted(matched, "case")} matched by id; ${remarks.join("; ")}`,
  ].filter((line) => line !== false);
}
