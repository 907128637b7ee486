import { itemAt } from "@decguard/contracts/internal";
import type { Window } from "@decguard/production/internal";

/** So many fit a phone and a sheet of paper. */
const MOST_COLUMNS = 16;

/** How many windows a column may join. Beyond these it joins twice as many each time. */
const SPANS: Record<Window, number[]> = { hour: [1, 2, 3, 6, 12, 24], day: [1, 2, 3, 4, 7], week: [1] };

/**
 * Divides time into a few columns, and gives the number of each one's first window. `filled` are the windows that hold
 * records, in order. Where room is short a silence is one column, so that a stray timestamp cannot squeeze the rest.
 */
export function timeColumns(filled: readonly number[], window: Window): { span: number; starts: number[] } {
  const first = itemAt(filled, 0);
  const last = itemAt(filled, filled.length - 1);
  // Hours keep to the clock. Days and weeks are counted back from the end, so that the latest column is whole.
  const origin = window === "hour" ? 0 : last + 1;
  for (let step = 0, span = 1; ; span = SPANS[window][++step] ?? 2 * span) {
    const used = filled.map((number) => origin + Math.floor((number - origin) / span) * span);
    const earliest = itemAt(used, 0);
    const length = Math.floor((last - earliest) / span) + 1;
    if (length <= MOST_COLUMNS)
      return { span, starts: Array.from({ length }, (_, column) => Math.max(first, earliest + column * span)) };
    const edges = new Set(used.flatMap((start) => [Math.max(first, start), start + span]));
    const starts = [...edges].filter((start) => start <= last).sort((a, b) => a - b);
    if (starts.length <= MOST_COLUMNS) return { span, starts };
  }
}
