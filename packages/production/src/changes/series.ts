import { groupNames, valueFor } from "@decguard/contracts/internal";
import { Breakdown } from "@decguard/metrics/internal";
import type { Tallies } from "../tallies/log-tally.js";
import { Series, type StoredCell, type StoredTimeline } from "../tallies/timeline.js";

/** A segment, or with nulls the whole log. */
export interface Place {
  key: string | null;
  value: string | null;
}

export interface PlacedSeries extends Place {
  cells: StoredCell[];
}

/** The whole log's series and then each segment's, with spellings joined as in the report's `segments`. */
export function seriesOf({ settings, segments }: Tallies, timeline: StoredTimeline): PlacedSeries[] {
  const bySegment = settings.segments.flatMap((key) => {
    const written = segments.filter((group) => group.key === key);
    const names = groupNames(new Map(written.map(({ value, tally }) => [value, tally.counts.total])));
    const spellings = new Breakdown<StoredCell[][]>({ key, create: () => [] });
    for (const group of timeline.segments) {
      if (group.key === key) spellings.tally(valueFor(names, group.value)).push(group.tally);
    }
    return spellings.groups().map(({ value, tally }) => ({ key, value, cells: addedUp(tally) }));
  });
  return [{ key: null, value: null, cells: timeline.overall }, ...bySegment];
}

export function addedUp(all: readonly StoredCell[][]): StoredCell[] {
  const sum = new Series();
  for (const cells of all) sum.merge(cells);
  return sum.toJSON();
}
