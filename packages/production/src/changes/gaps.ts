import { valueFor } from "@decguard/contracts/internal";
import { MISSING, sumOf } from "@decguard/metrics/internal";
import { type Window, windowName, windowNumber } from "../records/time.js";
import type { Tallies } from "../tallies/log-tally.js";
import type { StoredCell } from "../tallies/timeline.js";
import type { Place, PlacedSeries } from "./series.js";

/** A run of windows with no record. `until` is the first window after it. */
export interface Gap extends Place {
  since: string;
  until: string;
  windows: number;
}

/** A small segment is often silent by chance. Its silence is a gap when its share of the log would be this many records. */
const FEWEST_MISSED = 20;

export function gapsIn({ settings, windows }: Tallies, window: Window, series: readonly PlacedSeries[]): Gap[] {
  const numberOf = (time: string) => windowNumber(window, Date.parse(time));
  const gap = ({ key, value }: Place, from: number, to: number): Gap => ({
    key,
    value,
    since: windowName(window, from),
    until: windowName(window, to),
    windows: to - from,
  });
  // A time range says where the log should begin and end. A window that it only partly covers may well be empty.
  const filled = [
    ...(settings.since === null ? [] : [windowNumber(window, Date.parse(settings.since) - 1)]),
    ...windows.filter(({ value }) => value !== MISSING).map(({ value }) => numberOf(value)),
    ...(settings.until === null ? [] : [numberOf(settings.until)]),
  ];
  const ofLog = emptyRuns(filled).map(([from, to]) => gap({ key: null, value: null }, from, to));
  const [overall, ...segments] = series;
  if (!overall) return ofLog;
  const silencesOf = silenceFinder(overall.cells);
  const ofSegments = segments
    .filter(({ value }) => value !== MISSING)
    .flatMap((segment) => silencesOf(segment.cells).map(([from, to]) => gap(segment, from, to)));
  return [...ofLog, ...ofSegments];
}

function emptyRuns(filled: readonly number[]): [from: number, to: number][] {
  return filled.flatMap((window, index) => {
    const next = filled[index + 1];
    return next !== undefined && next > window + 1 ? [[window + 1, next]] : [];
  });
}

/** Returns the function that finds where a segment fell silent while the log went on. */
function silenceFinder(overall: readonly StoredCell[]) {
  const end = (overall.at(-1)?.[0] ?? 0) + 1;
  const recordsAt = new Map(overall.map(([window, records]) => [window, records]));
  const recordsBefore = new Map<number, number>();
  let total = 0;
  for (const [window, records] of overall) {
    recordsBefore.set(window, total);
    total += records;
    recordsBefore.set(window + 1, total);
  }
  return (cells: readonly StoredCell[]) => {
    const filled = cells.map(([window]) => window);
    // Each window is there because of its first record, which therefore says nothing of the segment's share.
    const share = sumOf(cells.map(([, records]) => records - 1)) / sumOf(filled.map((at) => valueFor(recordsAt, at)));
    return emptyRuns([...filled, end]).filter(
      ([from, to]) => share * (valueFor(recordsBefore, to) - valueFor(recordsBefore, from)) >= FEWEST_MISSED,
    );
  };
}
