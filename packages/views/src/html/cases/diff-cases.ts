import type { Check, DiffReport } from "@decguard/judge/internal";
import { MISSING } from "@decguard/metrics/internal";
import { whole } from "@decguard/metrics/internal/figures";
import { surestFirst } from "../../outline/kinds/diff.js";
import type { ViewOptions } from "../../outline/outline.js";
import type { PageSection } from "../page.js";
import { caseData } from "./case-data.js";
import { CaseIndex, type FacetOf, inSegment, type Segment, segmentFacets } from "./case-index.js";
import type { CaseContent, OutcomeTone } from "./data.js";
import type { Condition, Filter } from "./filter.js";

type Changed = DiffReport["changes"][number];

const OUTCOMES: Record<Changed["kind"], { caption: string; tone: OutcomeTone }> = {
  newly_errored: { caption: "newly unanswered", tone: "warn" },
  newly_wrong: { caption: "newly wrong", tone: "fail" },
  newly_correct: { caption: "newly right", tone: "pass" },
  flipped: { caption: "otherwise changed", tone: "skipped" },
  recovered: { caption: "answered again", tone: "pass" },
};

const ofKind = (...kinds: Changed["kind"][]) => kinds.map((kind): Condition => ["outcome", kind]);

export type DiffCases = ReturnType<typeof diffCases>;

/** The table of a diff's changed cases, and the links into it. */
export function diffCases(diff: DiffReport, { path }: ViewOptions) {
  const { changes, counts, segments } = diff;
  const labels = [...new Set([...diff.candidate.contract.labels, ...diff.baseline.contract.labels])];
  // A diff from 0.1.0 does not say which segments a case is in.
  const hasSegments = changes.every((change) => change.segments);
  const facets: FacetOf<Changed>[] = [
    {
      name: "outcome",
      title: "outcome",
      values: Object.keys(OUTCOMES),
      captions: Object.values(OUTCOMES).map(({ caption }) => caption),
      read: ({ kind }) => kind,
    },
    { name: "expected", title: "expected", values: labels, read: ({ expected }) => expected },
    { name: "baseline", title: "baseline", values: labels, read: ({ baseline }) => baseline.selected },
    { name: "candidate", title: "candidate", values: labels, read: ({ candidate }) => candidate.selected },
    ...segmentFacets(hasSegments ? segments : [], (change: Changed, key) => change.segments?.[key]),
  ];
  const index = new CaseIndex(
    surestFirst(changes),
    { facets, confidenceOf: ({ candidate }) => candidate.confidence },
    diff.personal_data,
  );
  const section: PageSection = {
    title: "Changed cases",
    lead: `${whole(changes.length)} of the ${whole(counts.matched)} that were matched.`,
    blocks: caseData(index, {
      describe,
      tones: Object.values(OUTCOMES).map(({ tone }) => tone),
      labels,
      elsewhere: path
        ? "The diff's JSON file has every changed case."
        : "A diff with -o diff.json keeps every changed case.",
      isMasked: diff.personal_data,
    }),
  };

  const newlyWrong = (...among: Filter) => index.link([...ofKind("newly_wrong"), ...among], "newly wrong case");

  function behindCheck({ gate, metric }: Check) {
    if (gate === "regression" || metric === "accuracy_drop" || metric === "newly_wrong_rate") return newlyWrong();
    if (metric === "error_rate_increase") return index.link(ofKind("newly_errored"), "newly unanswered case");
    if (metric === "answer_flip_rate")
      return index.link(ofKind("newly_wrong", "newly_correct", "flipped"), "changed answer");
    const segment = segments.find(({ key, value }) => metric === `accuracy_drop[${key}=${value}]`);
    if (segment) return newlyWrong(...inSegment(segment));
    const recalled = labels.find((label) => metric === `recall_drop[${label}]`);
    if (recalled !== undefined) return newlyWrong(["expected", recalled]);
    return metric === "macro_f1_drop" || metric === "balanced_accuracy_drop" ? newlyWrong() : undefined;
  }

  return {
    section,
    behindCheck,
    hasSegments,
    countIn: (segment: Segment) => index.count(inSegment(segment)),
    inSegment: (segment: Segment) => index.link(inSegment(segment), "changed case"),
    /** A label's recall moves with the cases that expect it, and its precision with those that either run gave it. */
    ofLabel({ label, name }: { label: string; name: string }) {
      const having = (facet: string) => index.link([[facet, label]], "changed case");
      return name === "recall"
        ? { label: having("expected") }
        : { label: having("candidate"), baseline: having("baseline"), candidate: having("candidate") };
    },
  };
}

function describe({ case_id: id, input, expected, baseline, candidate, segments = {} }: Changed): CaseContent {
  const metadata = Object.fromEntries(Object.entries(segments).filter(([, value]) => value !== MISSING));
  return { id, input, expected, metadata, answer: candidate, baseline };
}
