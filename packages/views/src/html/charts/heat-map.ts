import { givesAtLeast, itemAt } from "@decguard/contracts/internal";
import { type ProductionReport, placeName, sampleOf, whatChanged } from "@decguard/judge/internal";
import { type Interval, sumOf, wilsonInterval, zCritical } from "@decguard/metrics/internal";
import { counted, lowestFirst, percent } from "@decguard/metrics/internal/figures";
import {
  type Change,
  type PlacedSeries,
  pointsOf,
  type StoredCell,
  seriesOf,
  type Window,
  windowNumber,
  windowStart,
} from "@decguard/production/internal";
import { note } from "../../outline/blocks.js";
import type { HeatCell, HeatMap, PageSection } from "../page.js";
import { timeColumns } from "./time-columns.js";
import { dateOf } from "./trend.js";

const MOST_SEGMENTS = 300;
const MOST_MAPS = 4;
/** A cell that rests on fewer values is marked as thin. */
const FEWEST_VALUES = 10;
/** The distance from the usual at which each shade begins. */
const SHADES_FROM = [0.02, 0.04, 0.07, 0.1, 0.15, 0.25];
/** A map has many cells, so one is shaded only when it is this sure to differ. */
const SURE = 0.9999;

/** What a map shows, as the search for changes names it. */
type Watched = Pick<Change, "metric" | "label">;

interface Reading {
  value: number;
  size: number;
  interval: Interval | null;
}

/** A map of the log's main figure, and one more for each other figure in which a change was found. */
export function heatSections(report: ProductionReport): PageSection[] {
  const { timeline, settings } = report.tallies;
  if (!timeline || settings.window === null || timeline.overall.length < 2 || timeline.segments.length === 0) return [];
  const { window } = settings;
  const series = seriesOf(report.tallies, timeline).filter(({ cells }) => cells.length > 0);
  const filled = timeline.overall.map(([number]) => number);
  const time = { window, ...timeColumns(filled, window) };
  const wanted = new Map([mainFigure(report), ...report.changes].map((watched) => [whatChanged(watched), watched]));
  return [...wanted.values()].slice(0, MOST_MAPS).map((watched) => heatSection(report, watched, series, time));
}

function mainFigure(report: ProductionReport): Watched {
  const { timeline, settings, selected } = report.tallies;
  // The cells hold the outcomes of a weighted sample without their weights, which would mislead.
  const hasAccuracy = !sampleOf(report) && timeline?.overall.some(([, , withCorrectness]) => withCorrectness > 0);
  if (hasAccuracy) return { metric: "accuracy" };
  if (givesAtLeast(settings, "confidence")) return { metric: "confidence" };
  return { metric: "answer_share", label: itemAt(report.contract.labels, selected.indexOf(Math.max(...selected))) };
}

interface Time {
  window: Window;
  span: number;
  starts: number[];
}

function heatSection(report: ProductionReport, watched: Watched, series: PlacedSeries[], time: Time): PageSection {
  const { window, span, starts } = time;
  const measure = whatChanged(watched);
  const read = readerOf(watched, report.contract.labels);
  const columnOf = (number: number) => starts.findLastIndex((start) => start <= number);
  const changes = report.changes.filter((change) => whatChanged(change) === measure);
  const rows = series.map((place) => {
    const name = placeName(place);
    const byColumn = starts.map((): StoredCell[] => []);
    for (const cell of place.cells) itemAt(byColumn, columnOf(cell[0])).push(cell);
    const changedIn = changes
      .filter(({ key, value }) => key === place.key && value === place.value)
      .map(({ since }) => columnOf(windowNumber(window, Date.parse(since))));
    return { name, readings: byColumn.map(read), changedIn, whole: read(place.cells) };
  });

  const [overall, ...segments] = rows;
  const usual = medianOf(segments.flatMap(({ readings }) => readings.filter((reading) => reading !== null)));
  // Going by the top of the interval keeps a tiny segment's bad luck from leading.
  const atBest = ({ whole }: (typeof rows)[number]) => whole?.interval?.[1] ?? null;
  segments.sort(
    (a, b) => Math.sign(b.changedIn.length) - Math.sign(a.changedIn.length) || lowestFirst(atBest(a), atBest(b)),
  );
  const noun = watched.metric === "accuracy" ? "outcome" : "record";
  const cellOf = (reading: Reading | null, startsChange: boolean): HeatCell => ({
    percent: reading && Math.round(100 * reading.value),
    basis: counted(reading?.size ?? 0, noun),
    shade: reading ? shadeOf(reading, usual) : 0,
    isThin: reading !== null && reading.size < FEWEST_VALUES,
    startsChange,
  });
  const map: HeatMap = {
    kind: "heat",
    measure,
    columns: starts.map((start) => columnAt(start, time)),
    rows: [...(overall ? [overall] : []), ...segments.slice(0, MOST_SEGMENTS)].map(({ name, readings, changedIn }) => ({
      name,
      cells: readings.map((reading, column) => cellOf(reading, changedIn.includes(column))),
    })),
  };
  const rest = segments.length - MOST_SEGMENTS;
  const each = span === 1 ? `each ${window}` : `up to ${counted(span, window)} from each heading`;
  return {
    title: `${measure.replace(/^./, (first) => first.toUpperCase())} by segment and time`,
    lead: `In percent, for ${each} in UTC. The usual level is ${percent(usual)}. Segments that changed come first, then the lowest.`,
    blocks: [
      map,
      ...(rest > 0 ? [note(`${counted(rest, "more segment")} not drawn; the table of segments has them`)] : []),
    ],
  };
}

/** Returns the function that measures some cells together. */
function readerOf({ metric, label }: Watched, labels: readonly string[]) {
  const position = label === undefined ? undefined : labels.indexOf(label);
  return (cells: readonly StoredCell[]): Reading | null => {
    const points = pointsOf(cells, metric, position);
    const size = sumOf(points.map(({ n }) => n));
    if (size === 0) return null;
    const total = sumOf(points.map(({ sum }) => sum));
    const value = total / size;
    if (metric !== "confidence") return { value, size, interval: wilsonInterval(total, size, SURE) };
    const variance = sumOf(points.map(({ squares }) => squares)) / size - value ** 2;
    const reach = zCritical(SURE) * Math.sqrt(Math.max(0, variance) / size);
    return { value, size, interval: size < FEWEST_VALUES ? null : [value - reach, value + reach] };
  };
}

/** The middle reading, with each counted by its size. Unlike a mean, it stays where it is when one segment breaks. */
function medianOf(readings: Reading[]): number {
  let toHalf = sumOf(readings.map(({ size }) => size)) / 2;
  for (const { value, size } of readings.toSorted((a, b) => a.value - b.value)) {
    toHalf -= size;
    if (toHalf <= 0) return value;
  }
  throw new Error("a map has no reading");
}

function shadeOf({ value, size, interval }: Reading, usual: number): number {
  if (size < FEWEST_VALUES || !interval || (interval[0] <= usual && usual <= interval[1])) return 0;
  return Math.sign(value - usual) * SHADES_FROM.filter((distance) => Math.abs(value - usual) >= distance).length;
}

const MONTH = new Intl.DateTimeFormat("en", { timeZone: "UTC", month: "short", year: "numeric" });
const DAY = new Intl.DateTimeFormat("en", { timeZone: "UTC", dateStyle: "medium" });

function columnAt(start: number, { window, span }: Time): HeatMap["columns"][number] {
  const date = new Date(windowStart(window, start));
  const name = dateOf(window, start);
  if (window === "hour" && span < 24)
    return { name, period: DAY.format(date), start: String(date.getUTCHours()).padStart(2, "0") };
  return { name, period: MONTH.format(date), start: String(date.getUTCDate()) };
}
