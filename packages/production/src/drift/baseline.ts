import {
  type Answering,
  answersUnlessDefault,
  canonicalJson,
  itemAt,
  type JudgedDecision,
} from "@decguard/contracts/internal";
import { Breakdown, LATENCY, Scorecard, type Scored, type Scoring, storeScorecard } from "@decguard/metrics/internal";
import type { LabelledSample } from "../outcomes/labelled-sample.js";
import { BadRow } from "../records/fields.js";
import { readSegment } from "../records/keys.js";
import { countedDecision, type ProductionContract, scoringOf, type TallySettings } from "../settings.js";
import { everyPart } from "../tallies/kept-parts.js";
import type { Tallies } from "../tallies/log-tally.js";
import { type StoredSegment, storeSegment } from "../tallies/segment-tally.js";

/** The part of tallies that drift is measured against, and so all that a report must store of its baseline. */
export interface Baseline extends Pick<Tallies, "selected" | "overall"> {
  /** A baseline that 0.1.0 stored does not say under which confidence threshold it was counted. */
  settings: Pick<TallySettings, "decision" | "answers" | "calibration_bins"> &
    Partial<Pick<TallySettings, "confidence_threshold">>;
  /** Of a golden run: the calls that timed out. They count in latency, and in nothing else. */
  timed_out?: number | undefined;
  /** Of a report from a weighted sample: its outcomes, which the tallies do not hold. Its keys are `segmentKeysOf`. */
  sample?: LabelledSample | undefined;
  /** Those of the keys that today's records are divided by. */
  segments?: StoredSegment[] | undefined;
}

export function baselineOf(
  { settings, selected, overall, segments = [] }: Baseline,
  keys: readonly string[] = [],
): Baseline {
  const kept = segments.filter(({ key }) => keys.includes(key));
  const { decision, calibration_bins, confidence_threshold } = settings;
  return {
    settings: { decision, ...answersUnlessDefault(settings), calibration_bins, confidence_threshold },
    selected,
    overall,
    ...(kept.length > 0 && { segments: kept }),
  };
}

/** The keys that a baseline has segments for. */
export function segmentKeysOf({ segments = [] }: Pick<Baseline, "segments">): string[] {
  return [...new Set(segments.map(({ key }) => key))];
}

/** With this many distinct confidences and latencies, no two logs have the same exact sums by chance. */
const FEWEST_TELLING_BUCKETS = 20;
const FEWEST_TELLING_RECORDS = 100;

/** Whether a baseline seems to be today's own records, under whatever name and in whatever format. */
export function isOwnBaseline(today: Baseline, baseline: Baseline): boolean {
  const { counts, confidence, latency_ms: latency } = today.overall;
  const areVaried = confidence.histogram.buckets.length + latency.histogram.buckets.length >= FEWEST_TELLING_BUCKETS;
  if (!areVaried && counts.total < FEWEST_TELLING_RECORDS) return false;
  // One side alone may have outcomes or features, so those are compared only where the answers say too little.
  const marksOf = ({ selected, overall }: Baseline) =>
    canonicalJson([
      selected,
      overall.confidence,
      overall.latency_ms,
      areVaried || [overall.correct, overall.calibration, overall.parts?.features],
    ]);
  return marksOf(today) === marksOf(baseline);
}

/** A case of a golden run, with what a segment key is looked up in. */
interface Row extends Scored {
  metadata?: Record<string, unknown>;
}

/** A golden run as a baseline. Its rows can be counted in any way, so give today's `evaluation`. */
export function baselineOfRows(
  rows: readonly Row[],
  decision: JudgedDecision & Answering,
  evaluation: ProductionContract["evaluation"],
  keys: readonly string[] = [],
): Baseline {
  const { calibration_bins, confidence_threshold = null } = evaluation;
  const settings = {
    decision: countedDecision(decision),
    ...answersUnlessDefault(decision),
    calibration_bins,
    confidence_threshold,
  };
  const card = new Scorecard(scoringOf(settings), everyPart(decision).overall);
  const selected = decision.labels.map(() => 0);
  let timedOut = 0;
  for (const row of rows) {
    if (row.selected !== undefined) {
      card.add(row);
      selected[row.selected] = itemAt(selected, row.selected) + 1;
    } else if (row.latency !== undefined) {
      card.tally(LATENCY).add(row.latency);
      timedOut++;
    }
  }
  const segments = keys.flatMap((key) => segmentsOfRows(rows, key, decision.labels, card.scoring));
  return {
    settings,
    selected,
    overall: storeScorecard(card),
    ...(timedOut > 0 && { timed_out: timedOut }),
    ...(segments.length > 0 && { segments }),
  };
}

/** None when the cases cannot be divided by the key. The run is still a baseline for the whole log. */
function segmentsOfRows(
  rows: readonly Row[],
  key: string,
  labels: readonly string[],
  scoring: Scoring,
): StoredSegment[] {
  const parts = everyPart(scoring).segments;
  const breakdown = new Breakdown({ key, create: () => new Scorecard(scoring, parts) });
  try {
    for (const row of rows) {
      if (row.selected === undefined) continue;
      const derived = { selected: itemAt(labels, row.selected), action: row.action };
      breakdown.tally(readSegment(key, {}, row.metadata, derived)).add(row);
    }
  } catch (error) {
    if (error instanceof BadRow) return [];
    throw error;
  }
  return breakdown.groups().map(storeSegment);
}
