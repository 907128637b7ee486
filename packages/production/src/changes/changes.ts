import { givesAtLeast, itemAt, valueFor } from "@decguard/contracts/internal";
import { SparseCounts, sumOf } from "@decguard/metrics/internal";
import { type Window, windowName } from "../records/time.js";
import type { TallySettings } from "../settings.js";
import { MILLION, placeOfAnswer, type StoredCell } from "../tallies/timeline.js";
import { awaitsOutcomes } from "./late-outcomes.js";
import { levelOf, type Point } from "./points.js";
import type { Place, PlacedSeries } from "./series.js";
import { PACES, type Search, stretchesOf } from "./stretches.js";

export const WATCHED_METRICS = ["accuracy", "confidence", "answer_share"] as const;
export type WatchedMetric = (typeof WATCHED_METRICS)[number];

/** A lasting shift. `before` and `after` are the levels between the neighbouring shifts. */
export interface Change extends Place {
  metric: WatchedMetric;
  /** For `answer_share`: the label whose share moved most. */
  label?: string | undefined;
  since: string;
  /** The window in which the level shifted again, if it did. */
  until: string | null;
  before: number;
  after: number;
}

export interface Findings {
  /** Accuracy first, and the largest first, so a segment stands before the overall change that it causes. */
  changes: Change[];
  /** Shifts in accuracy that outcomes which have yet to arrive could undo. */
  unconfirmed: Change[];
  /** For each series, the metrics that had enough behind them to be looked at. */
  watched: Map<PlacedSeries, WatchedMetric[]>;
}

/** How often a log with no shift may show one. All series and metrics share it. */
const RISK = 0.05;
export const FEWEST_VALUES = 60;
const MOST_LABELS = 100;
const MOST_PEERS = 9;

const SMALLEST_SHIFT: Record<WatchedMetric, Search["smallest"]> = {
  accuracy: () => 0.02,
  confidence: () => 0.02,
  // A rare answer matters sooner.
  answer_share: (before, after) =>
    Math.max(0.01, Math.min(0.03, before / 2, after / 2, (1 - before) / 2, (1 - after) / 2)),
};

interface Watching extends Pick<TallySettings, "decision" | "answers"> {
  window: Window;
  /** False when the outcomes are no plain count, as those of a weighted sample are not. */
  watchesAccuracy: boolean;
}

export function findChanges(all: readonly PlacedSeries[], watching: Watching): Findings {
  const watched = new Map(all.map((series) => [series, watchedMetrics(series.cells, watching)]));
  const risk = RISK / sumOf([...watched.values()].map((metrics) => metrics.length));
  const found = [...watched].flatMap(([series, metrics]) =>
    metrics.flatMap((metric) => changesIn(series, metric, { ...watching, risk, watched })),
  );
  const rank = ({ metric }: Change) => WATCHED_METRICS.indexOf(metric);
  found.sort((a, b) => rank(a.change) - rank(b.change) || sizeOf(b.change) - sizeOf(a.change));
  return {
    changes: found.filter(({ isSettled }) => isSettled).map(({ change }) => change),
    unconfirmed: found.filter(({ isSettled }) => !isSettled).map(({ change }) => change),
    watched,
  };
}

const sizeOf = ({ before, after }: Change) => Math.abs(after - before);

function watchedMetrics(cells: readonly StoredCell[], watching: Watching): WatchedMetric[] {
  const isEnough = (sizes: number[]) =>
    sizes.filter((n) => n > 0).length >= PACES[watching.window].fewest && sumOf(sizes) >= FEWEST_VALUES;
  const hasRecords = isEnough(cells.map(([, records]) => records));
  const isWatched = {
    accuracy: watching.watchesAccuracy && isEnough(cells.map(([, , withCorrectness]) => withCorrectness)),
    confidence: hasRecords && givesAtLeast(watching, "confidence"),
    answer_share: hasRecords,
  };
  return WATCHED_METRICS.filter((metric) => isWatched[metric]);
}

interface Searching extends Watching, Pick<Findings, "watched"> {
  /** The share of the risk that one metric of one series has. */
  risk: number;
}

/** Other segments of the same key with at least half as many values. A smaller one could not show a slight scatter. */
function peersOf(own: PlacedSeries, metric: WatchedMetric, watched: Findings["watched"]): PlacedSeries[] {
  const valuesIn = ({ cells }: PlacedSeries) =>
    sumOf(cells.map(([, records, withCorrectness]) => (metric === "accuracy" ? withCorrectness : records)));
  const fewest = valuesIn(own) / 2;
  const peers: PlacedSeries[] = [];
  for (const [series, metrics] of watched) {
    if (series === own || series.key !== own.key || !metrics.includes(metric)) continue;
    if (valuesIn(series) >= fewest) peers.push(series);
    if (peers.length === MOST_PEERS) break;
  }
  return peers;
}

function changesIn(series: PlacedSeries, metric: WatchedMetric, { window, decision, risk, watched }: Searching) {
  const { key, value, cells } = series;
  const labels = metric === "answer_share" ? labelsToWatch(cells, decision.labels.length) : [undefined];
  const search = { window, risk: risk / labels.length, smallest: SMALLEST_SHIFT[metric] };
  const records = new Map(cells.map(([number, count]) => [number, count]));
  const recordsIn = (point: Point) => valueFor(records, point.window);
  const found = labels.flatMap((label) => {
    const peers = () => peersOf(series, metric, watched).map((peer) => pointsOf(peer.cells, metric, label));
    const stretches = stretchesOf(pointsOf(cells, metric, label), { ...search, peers });
    return stretches.slice(1).map((after, index) => {
      const before = itemAt(stretches, index);
      const next = stretches[index + 2];
      const start = itemAt(after, 0).window;
      const change: Change = {
        key,
        value,
        metric,
        ...(label !== undefined && { label: itemAt(decision.labels, label) }),
        since: windowName(window, start),
        until: next ? windowName(window, itemAt(next, 0).window) : null,
        before: levelOf(before).mean,
        after: levelOf(after).mean,
      };
      const isSettled =
        metric !== "accuracy" || next !== undefined || !awaitsOutcomes(before, after, recordsIn, window);
      return { change, start, isSettled };
    });
  });
  // What one label gains, others lose. That is one change in the mix, told by the label that moved most.
  const near = PACES[window].lasting(cells.length);
  const kept: typeof found = [];
  for (const next of found.sort((a, b) => sizeOf(b.change) - sizeOf(a.change))) {
    const isTold = kept.some(
      ({ change, start }) => change.label !== next.change.label && Math.abs(start - next.start) < near,
    );
    if (!isTold) kept.push(next);
  }
  return kept;
}

/** The commonest answers. Of two labels, the first says it all. */
function labelsToWatch(cells: readonly StoredCell[], labels: number): number[] {
  if (labels === 2) return [0];
  const counts = new SparseCounts();
  for (const [, , , , , , answers] of cells) {
    for (let at = 0; at < answers.length; at += 2) counts.add(itemAt(answers, at), itemAt(answers, at + 1));
  }
  const commonestFirst = counts.map((label) => label).sort((a, b) => counts.get(b) - counts.get(a));
  return commonestFirst.slice(0, MOST_LABELS);
}

export function pointsOf(cells: readonly StoredCell[], metric: WatchedMetric, label: number | undefined): Point[] {
  const points = cells.map(([window, records, withCorrectness, correct, confidence, squaredConfidence, answers]) => {
    if (label !== undefined) {
      const at = placeOfAnswer(answers, label);
      const count = answers[at] === label ? itemAt(answers, at + 1) : 0;
      return { window, n: records, sum: count, squares: count };
    }
    if (metric === "accuracy") return { window, n: withCorrectness, sum: correct, squares: correct };
    return { window, n: records, sum: confidence / MILLION, squares: squaredConfidence / MILLION };
  });
  return points.filter(({ n }) => n > 0);
}
