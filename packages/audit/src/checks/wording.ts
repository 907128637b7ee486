import type { Interval } from "@decguard/metrics/internal";
import { counted, figure, percent } from "@decguard/metrics/internal/figures";
import type { Feature } from "../features/features.js";

/** An amount in the user's own unit, to five significant digits. */
export const inOwnUnit = (value: number) => String(Number(value.toPrecision(5)));

/** What a figure rests on. */
export const onRows = ({ weights }: { weights?: unknown }, count: number) =>
  `on ${counted(count, weights ? "weighted row" : "row")}`;

/** How a sentence on what no row has begins. Rows of weight 0 may have it, but are left out. */
export const noRow = ({ weights }: { weights?: readonly number[] }) =>
  weights?.includes(0) ? "No row with a weight above 0" : "No row";

/** `P("good")`, or `P("a" or "b")` for several labels. */
export const chanceOf = (labels: readonly string[]) => `P(${labels.map(named).join(" or ")})`;

/** Whole, because a name that was cut short could hold personal data that masking no longer recognises. */
export const named = (name: string) => `"${name}"`;

/** A clause on the features that a check passed over, so that its all-clear is not taken for more than it is. */
export function unexamined(features: readonly Feature[]): string {
  const names = features
    .filter(({ kind, isId, amounts }) => kind === "text" && !isId && !amounts)
    .map(({ name }) => name);
  return names.length === 0 ? "" : ` (free text is not examined: ${joined(names)})`;
}

/** `a, b and c`, with a count in place of all but the first few. */
export function joined(items: readonly string[], most = 4): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** `0.12 (95% interval 0.1 to 0.14)` */
export function withInterval(
  value: number,
  interval: Interval,
  level: number,
  show: (value: number) => string = figure,
): string {
  return `${show(value)} (${percent(level)} interval ${interval.map(show).join(" to ")})`;
}
