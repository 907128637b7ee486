import { listOf } from "@decguard/contracts/internal";
import { describeChange, type ProductionReport, placeName } from "@decguard/judge/internal";
import { counted, figure, range, signed, whole } from "@decguard/metrics/internal/figures";
import { note, section, tableSection } from "../blocks.js";

const MOST_NAMED = 10;
const MOST_FINDINGS = 20;

/** Which segment changed and since when: as sections, and as lines for a view that has none. */
export function historyView(report: ProductionReport, most: number) {
  const compared = comparedSegments(report);
  const changes = (limit: number) => changeLines(report, limit);
  const gaps = (limit: number) => firstOf(gapLines(report), limit);
  const arrivals = arrivalLines(report);
  const lines = compared.map(
    ({ name, accuracy, confidence, drift }) =>
      `${name} beside its baseline: accuracy ${accuracy}, confidence ${confidence}, answers moved ${figure(drift.label_tv_distance)}`,
  );
  return {
    findings: [...changes(MOST_FINDINGS), ...gaps(MOST_FINDINGS), ...firstOf(lines, MOST_FINDINGS), ...arrivals],
    changes: section("Changes", changes(most).map(note)),
    gaps: section("Gaps", gaps(most).map(note)),
    segmentDrift: tableSection(
      "Segments beside their baselines, largest change first",
      {
        head: ["segment", "accuracy", "drop", "interval", "confidence", "answers moved"],
        items: compared,
        row: ({ name, accuracy, confidence, drift }) => [
          name,
          accuracy,
          signed(drift.accuracy_drop),
          range(drift.intervals.accuracy_drop),
          confidence,
          figure(drift.label_tv_distance),
        ],
        most,
      },
      arrivals.map(note),
    ),
  };
}

function firstOf(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${whole(lines.length - most)} more`] : lines;
}

/** An overall change is always shown, however many segments moved further. */
function changeLines({ changes, unwatched, production, partial }: ProductionReport, most: number): string[] {
  if (production.window === undefined || partial) return [];
  const shown = changes.filter(({ key }, index) => index < most || key === null);
  const rest = changes.length - shown.length;
  const lines = [...shown.map(describeChange), ...(rest > 0 ? [`and ${whole(rest)} more`] : []), ...unwatched];
  return lines.length > 0 ? lines : ["no lasting change was found"];
}

function gapLines({ gaps, production: { window } }: ProductionReport): string[] {
  if (window === undefined) return [];
  return gaps.map((gap) => `${placeName(gap)}: no record for ${counted(gap.windows, window)} from ${gap.since}`);
}

function arrivalLines({ new_segments, gone_segments, baseline, segments, production }: ProductionReport): string[] {
  const isKnown = (key: string) =>
    [...segments.filter(({ drift }) => drift), ...new_segments].some((segment) => segment.key === key);
  const unknown = baseline ? production.segments.filter((key) => !isKnown(key)) : [];
  const lists = {
    "new since the baseline:": new_segments.map(placeName),
    "gone since the baseline:": gone_segments.map(placeName),
    "the baseline has no segments by": unknown,
  };
  return Object.entries(lists).flatMap(([lead, names]) =>
    names.length > 0 ? `${lead} ${listOf(names, MOST_NAMED)}` : [],
  );
}

/** By the change in accuracy that the data are sure of, so that a tiny segment's luck does not lead, and then by any change. */
function comparedSegments({ segments }: ProductionReport) {
  const compared = segments.flatMap(({ baseline, drift, metrics, ...segment }) => {
    if (!baseline || !drift) return [];
    const [low = 0, high] = drift.intervals.accuracy_drop ?? [];
    const moves = [drift.accuracy_drop, drift.confidence_mean_delta, drift.label_tv_distance];
    return {
      name: placeName(segment),
      drift,
      accuracy: `${figure(baseline.accuracy)} → ${figure(metrics.outcomes.accuracy)}`,
      confidence: `${figure(baseline.mean_confidence)} → ${figure(metrics.confidence.mean)}`,
      sure: Math.max(0, low, -(high ?? 0)),
      size: Math.max(...moves.map((move) => Math.abs(move ?? 0))),
    };
  });
  return compared.sort((a, b) => b.sure - a.sure || b.size - a.size);
}
