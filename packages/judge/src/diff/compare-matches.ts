import { answerOf } from "@decguard/backends/internal";
import {
  CATALOGUE,
  jsDivergence,
  Moments,
  metricsIn,
  PairedScorecard,
  ratio,
  type Scored,
  type Scoring,
  tvDistance,
} from "@decguard/metrics/internal";
import { type Comparison, type DiffEvidence, diffMetricsSchema } from "../documents/diff.js";
import type { CaseResult } from "../documents/test-report.js";
import { Segments, segmentNamer, segmentSizes } from "../runs/segments.js";
import type { Match } from "./match-cases.js";
import { type JointLabels, macroF1OverShared } from "./other-labels.js";

interface Comparing {
  labels: JointLabels;
  scoring: Scoring;
  confidenceLevel: number;
  segmentBy: readonly string[];
  /** The cases whose id only one run has. */
  unmatched: Pick<Comparison["counts"], "only_in_baseline" | "only_in_candidate">;
  scoreBefore(row: CaseResult): Scored;
  scoreAfter(row: CaseResult): Scored;
}

/** The matched cases whose answer differs, as a diff lists them. */
export function changesAmong(matches: readonly Match[], segmentBy: readonly string[]): DiffEvidence["changes"] {
  const segmentOf = segmentNamer(
    matches.map(({ after }) => after),
    segmentBy,
  );
  const segmentsOf = ({ after }: Match) => Object.fromEntries(segmentBy.map((key) => [key, segmentOf(after, key)]));
  return matches.flatMap((match) =>
    changeOf(match).map((change) => (segmentBy.length > 0 ? { ...change, segments: segmentsOf(match) } : change)),
  );
}

function changeOf({ before, after }: Match): DiffEvidence["changes"] {
  const { case_id, input, expected } = after;
  const was = answerOf(before)?.selected;
  const is = answerOf(after)?.selected;
  if (was === is) return [];
  const flip = was === expected ? "newly_wrong" : is === expected ? "newly_correct" : "flipped";
  const kind = after.error ? "newly_errored" : before.error ? "recovered" : flip;
  const side = (row: CaseResult) => ({
    selected: answerOf(row)?.selected ?? null,
    confidence: answerOf(row)?.confidence ?? null,
    error: row.error ?? null,
  });
  return [{ case_id, kind, input, expected, baseline: side(before), candidate: side(after) }];
}

/** Every figure of a diff, in one pass over the matched cases. */
export function compareMatches(matches: readonly Match[], comparing: Comparing): Comparison {
  const { labels, scoring, confidenceLevel, segmentBy } = comparing;
  const overall = new PairedScorecard(scoring, metricsIn("diff"));
  const shift = new Shift();
  const segments = new Segments(
    segmentSizes(
      matches.map(({ after }) => after),
      segmentBy,
    ),
    () => ({
      size: 0,
      answered: new PairedScorecard(scoring, [CATALOGUE.accuracy]),
    }),
  );
  for (const match of matches) {
    const before = comparing.scoreBefore(match.before);
    const after = comparing.scoreAfter(match.after);
    const bothAnswered = before.selected !== undefined && after.selected !== undefined;
    overall.add(before, after);
    if (bothAnswered) shift.add(before, after);
    for (const segment of segments.talliesOf(match.after)) {
      segment.size++;
      if (bothAnswered) segment.answered.add(before, after);
    }
  }

  const changes = (label?: number) =>
    Object.fromEntries(
      metricsIn("diff")
        .filter(({ perLabel = false }) => perLabel === (label !== undefined))
        .map((metric) => [metric.name, overall.change(metric, confidenceLevel, label)]),
    );
  const metrics = diffMetricsSchema.parse(changes());
  const { correctness } = overall;
  const countOf = (isCounted: (match: Match) => unknown) => matches.filter(isCounted).length;
  return {
    counts: {
      matched: matches.length,
      compared: shift.compared,
      scored: correctness.n,
      ...comparing.unmatched,
      relabeled: countOf(({ relabeled }) => relabeled),
      flipped: shift.flipped,
      newly_wrong: correctness.lost,
      newly_correct: correctness.gained,
      newly_errored: countOf(({ before, after }) => !before.error && after.error),
      recovered: countOf(({ before, after }) => before.error && !after.error),
      still_errored: countOf(({ before, after }) => before.error && after.error),
    },
    shift: shift.toJSON(),
    metrics: { ...metrics, macro_f1: macroF1OverShared(metrics.macro_f1, matches, labels) },
    mcnemar_p: correctness.mcnemarP,
    per_label: Object.fromEntries(labels.all.map((label, position) => [label, changes(position)])),
    segments: segments.groups().map(({ tally: { size, answered }, ...group }) => ({
      ...group,
      size,
      scored: answered.correctness.n,
      accuracy: answered.change(CATALOGUE.accuracy, confidenceLevel),
    })),
  };
}

/** How far the answers moved, over the cases that both runs answered. It needs no label. */
class Shift {
  compared = 0;
  flipped = 0;
  #largestDistance: number | null = null;
  readonly #distance = new Moments();
  readonly #divergence = new Moments();
  readonly #confidenceChange = new Moments();
  readonly #confidenceMove = new Moments();

  add(before: Scored, after: Scored): void {
    this.compared++;
    if (before.selected !== after.selected) this.flipped++;
    if (before.distribution && after.distribution) {
      const distance = tvDistance(before.distribution, after.distribution);
      this.#largestDistance = Math.max(this.#largestDistance ?? 0, distance);
      this.#distance.add(distance);
      this.#divergence.add(jsDivergence(before.distribution, after.distribution));
    }
    if (before.confidence !== undefined && after.confidence !== undefined) {
      this.#confidenceChange.add(after.confidence - before.confidence);
      this.#confidenceMove.add(Math.abs(after.confidence - before.confidence));
    }
  }

  toJSON(): DiffEvidence["shift"] {
    return {
      answer_flip_rate: ratio(this.flipped, this.compared),
      mean_tv_distance: this.#distance.mean,
      max_tv_distance: this.#largestDistance,
      mean_js_divergence: this.#divergence.mean,
      mean_confidence_shift: this.#confidenceMove.mean,
      mean_confidence_delta: this.#confidenceChange.mean,
    };
  }
}
